#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "netcore/server.hpp"
#include "record/journal.hpp"
#include "server/member_list.hpp"
#include "server/room_config.hpp"
#include "server/tick_scheduler.hpp"
#include "transfer/room_state.hpp"

namespace netcore::detail {

// One match. Each tick it seals a frame from its seats, steps its simulation, writes its journal and sends to its
// members.
//
// A program's handles keep a room alive past its server, so a closed room touches nothing of the server's.
class Room : public std::enable_shared_from_this<Room> {
 public:
  struct Start {
    std::unique_ptr<RoomSimulation> simulation;
    RoomConfig config;
    RoomKeys keys;
    std::unique_ptr<Journal> journal;  // null without a data folder
    Outbox outbox;
    bool resumes = false;
    std::uint64_t run = 0;  // see msg::Welcome
    Duration phase{};       // of its ticks within the period
    bool migrates = false;
    std::optional<std::string> arrives;  // from where
  };

  class Listener {
   public:
    // The outbox still has this tick's changes.
    virtual void after_tick(Room& room, const FrameData& frame) = 0;

   protected:
    ~Listener() = default;
  };

  Room(Start start, LobbyPolicy lobby, FeedSender::Scratch& scratch, Reporter& reporter);

  [[nodiscard]] const RoomInfo& info() const { return simulation_->info(); }
  [[nodiscard]] const RoomSimulation& simulation() const { return *simulation_; }
  [[nodiscard]] RoomSimulation& simulation() { return *simulation_; }
  [[nodiscard]] const Outbox& outbox() const { return outbox_; }
  [[nodiscard]] const MemberList& members() const { return members_; }
  [[nodiscard]] SeatTable& seats() { return seats_; }
  [[nodiscard]] const SeatTable& seats() const { return seats_; }
  [[nodiscard]] bool is_open() const { return open_; }
  [[nodiscard]] bool will_resume() const { return journal_ && journal_->is_healthy() && !finished_at_; }
  // It is one that the server's program opened, and nobody has played in it.
  [[nodiscard]] bool is_unused() const { return !simulation_->core().last_player && occupancy() == 0 && !is_paused(); }
  [[nodiscard]] RoomListing listing() const;
  [[nodiscard]] int occupancy() const { return static_cast<int>(seats_.all().size()) + members_.spectators(); }
  void add_to(ServerStats& stats) const;

  [[nodiscard]] const RoomOptions& options() const { return config_.options; }
  [[nodiscard]] Mode modes() const { return lobby_.feeds(options().modes); }
  // Throws std::invalid_argument.
  void set_options(RoomOptions options);
  void set_password(const std::string& password);
  [[nodiscard]] bool opens_with(const std::string& password) const;
  // None if it has no lock, or one that cannot be proved.
  [[nodiscard]] std::optional<PasswordKey> password_key() const;

  // Runs the ticks that are due.
  void update(Time now);
  [[nodiscard]] Time next_update() const { return scheduler_.next_update(); }
  // For a late input, which may arrive at any moment.
  [[nodiscard]] bool is_waiting() const { return scheduler_.is_waiting() || holds_until_; }
  // Runs what may call the game's code. An exception closes this room, and no other.
  template <class Work>
  void guard(Work work) {
    try {
      work();
    } catch (const std::exception& error) {
      fail(std::string{"the room's rules failed: "} + error.what());
    } catch (...) {
      fail("the room's rules threw an exception");
    }
  }
  // Its journal stays open, to be resumed, if the server is stopping or the rules have failed.
  void close(const Refusal& why);

  // Sends the welcome, which comes with the server's limits filled in. No feed runs yet.
  std::shared_ptr<Member> admit(Connection& connection, const msg::Join& join, const std::vector<Seat*>& seats,
                                msg::Welcome welcome, Time now);
  // A feed that the room forbids is not started. `may_replay` is asked before a long run of frames is sent.
  void start_feed(Member& member, msg::StartFeed request, const std::function<bool()>& may_replay);
  void receive(const Member& member, const msg::WorldReport& report);
  // The member's seats wait for it...
  void drop(const Member& member, Time now);
  // ...or are freed.
  void remove(const Member& member);
  void kick(PlayerId player, const std::string& why) { take_seat(player, {Reason::kicked, why}); }
  void take_seat(PlayerId player, const Refusal& why);
  // Throws std::invalid_argument.
  void mute(PlayerId player, bool muted);
  void switch_everyone(Mode mode);
  [[nodiscard]] bool is_creator(const Member& member) const;

  // Moving: see room_handover.cpp.
  [[nodiscard]] std::string why_it_cannot_move() const;
  [[nodiscard]] RoomState state() const;
  void listen(std::weak_ptr<Listener> listener) { listeners_.push_back(std::move(listener)); }
  void pause() { paused_ = true; }
  void resume() { paused_ = false; }
  [[nodiscard]] bool is_paused() const { return paused_ || config_.handover; }
  void redirect(const msg::Redirect& redirect);
  [[nodiscard]] const std::optional<ServerPlace>& standby() const { return standby_; }
  void set_standby(std::optional<ServerPlace> place);
  // Ends every member's link with this message. Their seats stay.
  void send_away(const msg::Redirect& redirect);
  // What the server's program has given it for the next tick.
  fleet::Commit take_pending();
  void take(fleet::Commit pending);
  // From now on it seals no tick, also after a restart, unless it is taken back.
  fleet::Commit hand_over(Handover handover);
  void take_back(fleet::Commit pending, std::uint64_t run, Time now);
  [[nodiscard]] const std::optional<Handover>& handover() const { return config_.handover; }
  [[nodiscard]] TransferId arrived_by() const { return config_.arrived_by; }
  // With the time of its last tick, the next ones wait a moment for the players and then catch up.
  void await_players(Time now, std::optional<Time> last_tick_at);

  std::optional<Origin> opened_from;  // if a client opened it

  // For the server's program.
  void submit(Bytes command) { server_commands_.push_back(std::move(command)); }
  void emit(EmittedEvent message) { new_messages_.push_back(std::move(message)); }
  Mailbox<Fired<Bytes>> events;
  Mailbox<PackedLeaver> leavers;

 private:
  void tick(Time now);
  void seal_frame();
  void tell_listeners();
  bool holds_for_players(Time now);
  void pass_on_events();
  void queue_messages();
  void remove_slow_readers();
  void send_simulation_messages();
  void drop_stranded(Time now);
  void expire(Time now);
  void fail(const std::string& why);
  void store_config();
  void report_desync(const Member& member, Tick tick);
  [[nodiscard]] bool has_handle() const { return weak_from_this().use_count() > 1; }
  void announce(ServerEvent::Kind kind, const Seat* seat = nullptr, std::string text = {});

  std::unique_ptr<RoomSimulation> simulation_;
  RoomConfig config_;
  RoomKeys keys_;
  LobbyPolicy lobby_;
  Outbox outbox_;
  std::unique_ptr<Journal> journal_;
  std::uint64_t run_;
  Reporter* reporter_;
  SeatTable seats_;
  MemberList members_;
  TickScheduler scheduler_;

  std::vector<Bytes> server_commands_;
  std::vector<EmittedEvent> new_messages_;
  FrameData frame_;
  Tick stored_keyframe_;
  bool open_ = true;
  Time occupied_at_;
  std::optional<Time> finished_at_;

  bool migrates_;
  bool paused_ = false;
  std::vector<std::weak_ptr<Listener>> listeners_;
  std::optional<ServerPlace> standby_;
  std::optional<Time> holds_until_;
  std::optional<Time> expects_until_;
};

}  // namespace netcore::detail
