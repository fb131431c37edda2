#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frame_sync/frame_log.hpp"
#include "frame_sync/keyframes.hpp"
#include "netcore/server.hpp"
#include "server/hash_ballot.hpp"
#include "server/member.hpp"
#include "server/room_charter.hpp"

namespace netcore::detail {

// One match. Each tick it seals a frame, logs it, steps the world and sends the feeds.
//
// A program's handles keep a room alive past its server, so a closed room never touches its context.
class Room : public std::enable_shared_from_this<Room> {
 public:
  struct Start {
    RoomInfo info;
    RoomCharter charter;
    std::shared_ptr<const Rules> rules;  // these two are null in a relay room
    std::unique_ptr<Simulation> world;
    BitWriter relayed;                           // the frames so far of a relay room that resumes
    std::unique_ptr<Journal> journal;            // of a room that resumes
    Duration phase{};                            // of its ticks within the period
    const RoomOptions* lobby_options = nullptr;  // they last while the room is open
  };

  Room(Context& context, Start start);

  [[nodiscard]] const RoomInfo& info() const { return info_; }
  [[nodiscard]] const RoomCharter& charter() const { return charter_; }
  [[nodiscard]] const RoomOptions& options() const { return charter_.options; }
  // Throws std::invalid_argument.
  void set_options(RoomOptions options);
  void set_password(std::string password);
  [[nodiscard]] RoomListing listing() const;
  [[nodiscard]] std::uint64_t run() const { return run_; }
  [[nodiscard]] Tick tick() const { return log_.newest(); }
  [[nodiscard]] const Simulation* world() const { return world_.get(); }
  [[nodiscard]] bool is_open() const { return open_; }
  [[nodiscard]] bool has_finished() const { return finished_at_.has_value(); }
  [[nodiscard]] int occupancy() const;  // seats and spectators
  void add_to(ServerStats& stats) const;

  // Runs the ticks that are due.
  void update();
  [[nodiscard]] Time next_update() const { return next_update_.value_or(Time{}); }
  // For a late input, which may arrive at any moment.
  [[nodiscard]] bool is_waiting() const { return waiting_since_.has_value(); }
  // Runs what may call the game's code. An exception closes this room, and no other.
  template <class Work>
  void guard(Work work) {
    try {
      work();
    } catch (const std::exception& error) {
      close({Reason::room_failed, std::string{"the room's rules failed: "} + error.what()});
    } catch (...) {
      close({Reason::room_failed, "the room's rules threw an exception"});
    }
  }
  // For good, unless the server is stopping: then the journal can be resumed.
  void close(const Refusal& why);

  // Seats and members.
  [[nodiscard]] Seat* find_seat(PlayerId player) const;
  // Null unless the token was given out for one of these very seats.
  [[nodiscard]] Seat* seat_of_token(const std::string& token) const;
  [[nodiscard]] std::vector<Seat*> seats_taken_with(std::uint64_t join_secret) const;
  [[nodiscard]] int seats_taken_from(std::uint32_t host) const;
  Seat& add_seat(std::string name, Bytes profile);
  void admit(Connection& connection, const msg::Join& join, std::vector<Seat*> seats);
  // The member is destroyed. Its seats wait for it, unless it leaves them.
  void remove(Member& member, bool leaves_seats);
  void kick(PlayerId player, const std::string& why);
  // For a client whose link was down when it was kicked, and that comes back by itself. Null for any other.
  [[nodiscard]] const std::string* why_kicked(std::uint64_t join_secret) const;
  void switch_everyone(Mode mode);
  [[nodiscard]] bool is_creator(const Member& member) const;

  // For members.
  [[nodiscard]] const FrameLog& log() const { return log_; }
  [[nodiscard]] Keyframes* keyframes() { return keyframes_ ? &*keyframes_ : nullptr; }
  ReplicationState& replication();
  [[nodiscard]] bool accepts(const Packed& input) const { return !rules_ || rules_->valid(input); }
  void note_desync(const Member& member, Tick tick);
  void vote(const Member& member, const msg::Hash& hash);

  std::uint32_t opened_from = 0;  // the host of the client that opened it, if one did

  // For the server's program.
  void submit(Bytes command) { server_commands_.push_back(std::move(command)); }
  Mailbox<Fired<Bytes>> events;
  Mailbox<PackedLeaver> leavers;

 private:
  struct Kick {
    std::uint64_t join_secret = 0;
    std::string why;
  };

  void set_charter(RoomCharter charter);
  [[nodiscard]] Bytes saved_charter() const { return charter_.save(*lobby_options_, context_->key, info_.id); }
  void restore_seats(bool resuming, const BitWriter& relayed);
  bool waits_for_inputs();
  void run_tick();
  void seal();
  void step();
  void send_feeds();
  void settle_relay();
  void note_leavers();
  void expire();
  [[nodiscard]] bool has_handle() const { return weak_from_this().use_count() > 1; }
  void announce(ServerEvent::Kind kind, const Seat* seat = nullptr, std::string text = {});

  Context* context_;
  RoomInfo info_;
  RoomCharter charter_;
  const RoomOptions* lobby_options_;
  std::uint64_t run_;
  std::shared_ptr<const Rules> rules_;
  std::unique_ptr<Simulation> world_;
  FrameLog log_;
  std::optional<Keyframes> keyframes_;
  std::unique_ptr<Journal> journal_;
  std::unique_ptr<ReplicationState> replication_;
  HashBallot ballot_;

  std::vector<std::unique_ptr<Seat>> seats_;  // by player
  std::vector<std::unique_ptr<Member>> members_;
  std::vector<Kick> kicks_;
  PlayerId last_player_;
  std::vector<Bytes> server_commands_;
  FrameData frame_;

  bool open_ = true;
  Time due_;                         // of the next tick
  std::optional<Time> next_update_;  // none before the first
  Time sent_at_;
  Time occupied_at_;
  std::optional<Time> waiting_since_;
  std::optional<Time> finished_at_;
};

}  // namespace netcore::detail
