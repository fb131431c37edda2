#pragma once

#include <memory>
#include <optional>

#include "client/inbox.hpp"
#include "client/room_session.hpp"
#include "netcore/client.hpp"

namespace netcore::detail {

// A client's way into rooms and out of them. What happens inside one is a RoomSession.
class ClientCore {
 public:
  ClientCore(std::shared_ptr<const Rules> rules, ClientOptions options, std::unique_ptr<Transport> transport);

  void update(Time now);
  [[nodiscard]] Time next_update() const;
  [[nodiscard]] Status status() const;

  void join(JoinOptions options);
  void leave();
  void disconnect();
  void rejoin(Base base);
  void list_lobbies();
  [[nodiscard]] ClientOptions rejoin_options() const;

  void set_mode(Mode mode);
  [[nodiscard]] Mode mode() const { return feeds_.mode; }
  void set_tuning(const Tuning& tuning);
  [[nodiscard]] const Tuning& tuning() const { return options_.tuning; }
  void follow(PlayerId player);

  [[nodiscard]] const std::optional<notice::Out>& why_out() const { return why_out_; }
  [[nodiscard]] PlayerId player(std::size_t seat) const;
  [[nodiscard]] bool is_creator() const { return is_creator_ && is_in_room(); }

  [[nodiscard]] ServerConnection& connection() { return connection_; }
  [[nodiscard]] LocalSeats& seats() { return seats_; }
  // It outlasts the time in its room, so that the last world can still be drawn. Null before the first.
  [[nodiscard]] RoomSession* session() const { return session_.get(); }
  [[nodiscard]] const ClientStats& stats() const { return stats_; }
  std::optional<Notice> poll() { return notices_.take(); }
  std::optional<Fired<Bytes>> poll_event();

 private:
  [[nodiscard]] bool is_in_room() const { return join_ && !unanswered_ && session_; }
  [[nodiscard]] bool has_finished() const { return why_out_ && why_out_->reason == Reason::finished; }
  void send_join();
  void send_preferences();
  void keep_alive();
  void send_receipt(bool last = false);
  void take_mode(Mode wanted);
  void put_out(notice::Out why);

  void handle(ServerConnection::Ready ready);
  void handle(notice::Out out) { put_out(std::move(out)); }
  void handle(notice::Warning warning) { notices_.post(std::move(warning)); }
  void handle(ByteView packet);
  void handle(ServerMessage message);
  void handle(BulkMessage message);
  void leave_unreadable(const std::string& what, const DecodeError& error);
  void compare(const msg::Schema& schema);
  void enter(const msg::Welcome& welcome);

  std::shared_ptr<const Rules> rules_;
  ClientOptions options_;
  ClientStats stats_;
  Notices notices_;
  FiredEvents fired_;
  Inbox inbox_;
  FeedChoice feeds_;
  ReplayRecorder recorder_;
  ServerConnection connection_;
  LocalSeats seats_;
  std::unique_ptr<RoomSession> session_;

  Time now_;
  std::optional<JoinOptions> join_;  // the room that the client is in, or wants to be in
  std::optional<JoinOptions> last_join_;
  std::optional<msg::Join> unanswered_;
  Time join_sent_at_;
  Visit visit_ = 0;
  std::uint64_t join_secret_ = 0;
  std::uint32_t schema_seen_ = 0;
  bool wants_lobbies_ = false;
  bool is_creator_ = false;
  PlayerId followed_;
  std::optional<notice::Out> why_out_;
  std::vector<PlayerId> last_players_;  // when it was put out
  Time pinged_at_;
};

}  // namespace netcore::detail
