#pragma once

#include <memory>
#include <optional>

#include "client/stay.hpp"

namespace netcore::detail {

// A client's way into rooms and out of them. What happens inside one is a Stay.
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

  void set_mode(Mode mode);
  void set_tuning(const Tuning& tuning);
  void follow(PlayerId player);

  [[nodiscard]] const std::optional<notice::Out>& why_out() const { return why_out_; }
  [[nodiscard]] bool is_creator() const { return is_creator_ && is_in_room(); }

  ClientContext context;
  Session session;
  LocalSeats seats;
  std::unique_ptr<Stay> stay;  // it outlasts the time in its room, so that the last world can still be drawn

 private:
  [[nodiscard]] bool is_in_room() const { return join_ && !unanswered_ && stay; }
  void send_join();
  void send_preferences();
  void keep_alive();
  void put_out(notice::Out why);

  void handle(Session::Opened opened);
  void handle(notice::Out out);
  void handle(ByteView packet);
  void handle(ServerMessage message);
  void handle(BulkMessage message);
  void leave_unreadable(const std::string& what, const DecodeError& error);
  void enter(const msg::Welcome& welcome);

  std::optional<JoinOptions> join_;  // the room that the client is in, or wants to be in
  std::optional<JoinOptions> last_join_;
  std::optional<msg::Join> unanswered_;
  Visit visit_ = 0;
  std::uint64_t join_secret_ = 0;
  bool wants_lobbies_ = false;
  bool is_creator_ = false;
  PlayerId followed_;
  std::optional<notice::Out> why_out_;
  Time pinged_at_;
};

}  // namespace netcore::detail
