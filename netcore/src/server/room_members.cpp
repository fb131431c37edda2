// Who is in a room: seats being taken, left and restored.
#include <algorithm>
#include <map>
#include <utility>

#include "frame_sync/frame_codec.hpp"
#include "server/room.hpp"

namespace netcore::detail {
namespace {

using Kind = ServerEvent::Kind;

constexpr std::size_t kicks_remembered = 64;

// What a relay room's frames say about its seats.
struct RelayedSeats {
  WorldCore core;
  std::map<PlayerId, Packed> held;
  std::map<PlayerId, SeatLedger> ledgers;

  explicit RelayedSeats(const BitWriter& frames) {
    for_each_frame(frames.reader(), [this](const FrameData& frame) {
      update_roster(core, frame);
      for (const FrameData::Join& join : frame.joins) ledgers[join.player].salt = join.salt;
      for (const FrameData::Input& input : frame.inputs) held[input.player] = input.value;
      for (const FrameData::Command& command : frame.commands) ++ledgers[command.player].last_command;
      for (const PlayerId player : frame.leaves) core.roster.erase(player);
    });
  }
};

}  // namespace

void Room::restore_seats(bool resuming, const BitWriter& relayed) {
  RelayedSeats relay{relayed};
  const WorldCore& core = world_ ? world_->core() : relay.core;
  last_player_ = core.last_player;
  for (const Player& player : core.roster.players()) {
    const SeatLedger* ledger = world_ ? world_->ledger(player.id) : nullptr;
    seats_.push_back(std::make_unique<Seat>(player, world_ ? world_->held_input(player.id) : relay.held[player.id],
                                            ledger ? *ledger : relay.ledgers[player.id]));
    // The tokens of a saved world's players were for another room.
    if (!resuming) seats_.back()->leave();
  }
}

Seat* Room::find_seat(PlayerId player) const {
  const auto place = std::ranges::lower_bound(seats_, player, {}, &Seat::player);
  return place != seats_.end() && (*place)->player() == player ? place->get() : nullptr;
}

Seat* Room::seat_of_token(const std::string& token) const {
  Seat* seat = find_seat(player_of_token(token));
  if (!seat) return nullptr;
  const std::string genuine = seat_token(context_->key, info_.id, seat->player(), seat->salt());
  return same_secret(std::as_bytes(std::span{genuine}), std::as_bytes(std::span{token})) ? seat : nullptr;
}

std::vector<Seat*> Room::seats_taken_with(std::uint64_t join_secret) const {
  std::vector<Seat*> found;
  for (const auto& seat : seats_) {
    if (join_secret != 0 && seat->join_secret == join_secret && !seat->is_leaving()) found.push_back(seat.get());
  }
  return found;
}

int Room::seats_taken_from(std::uint32_t host) const {
  return static_cast<int>(std::ranges::count(seats_, host, &Seat::join_host));
}

Seat& Room::add_seat(std::string name, Bytes profile) {
  ++last_player_.value;
  const auto salt = static_cast<std::uint32_t>(context_->random());
  return *seats_.emplace_back(std::make_unique<Seat>(last_player_, std::move(name), std::move(profile), salt));
}

void Room::admit(Connection& connection, const msg::Join& join, std::vector<Seat*> seats) {
  for (const Seat* seat : seats) {
    Member* holder = seat->member();
    if (!holder) continue;
    // A client that reconnects has no use for its old link.
    if (seat->join_secret == join.secret) {
      holder->connection().drop();
    } else {
      holder->connection().end({Reason::replaced, "another client took this seat with its token"});
    }
    remove(*holder, false);
  }

  Member& member = *members_.emplace_back(std::make_unique<Member>(*context_, *this, connection, join.visit, seats));
  connection.member = &member;
  msg::Welcome welcome{.visit = join.visit,
                       .info = info_,
                       .listing = listing(),
                       .run = run_,
                       .tick = tick(),
                       .creator = is_creator(member),
                       .command_size = static_cast<std::uint32_t>(context_->limits().command_size),
                       .commands_per_second = static_cast<std::uint32_t>(context_->limits().commands_per_second)};
  if (options().input_wait > Duration{}) welcome.first_input = tick() + info_.tick_rate / 2;
  for (Seat* seat : seats) {
    announce(seat->is_joining() ? Kind::player_joined : Kind::player_returned, seat);
    seat->join_host = connection.address().host;
    seat->join_secret = join.secret;
    seat->join_attempt = join.attempt;
    welcome.seats.push_back(seat->take(member, welcome.first_input));
    welcome.seats.back().token = seat_token(context_->key, info_.id, seat->player(), seat->salt());
  }
  connection.send_bulk(std::move(welcome));

  connection.reliable_live = join.preferences.reliable_live;
  member.follow(join.preferences.follow);
  for (const msg::StartFeed& feed : join.feeds) member.start_feed(feed);
}

void Room::remove(Member& member, bool leaves_seats) {
  for (Seat* seat : member.seats()) {
    seat->vacate(context_->now);
    if (leaves_seats) {
      seat->leave();
    } else {
      announce(Kind::player_dropped, seat);
    }
  }
  member.connection().member = nullptr;
  members_.erase(std::ranges::find_if(members_, [&](const auto& one) { return one.get() == &member; }));
}

void Room::kick(PlayerId player, const std::string& why) {
  Seat* seat = find_seat(player);
  if (!seat) return;
  seat->leave();
  if (kicks_.size() == kicks_remembered) kicks_.erase(kicks_.begin());
  if (seat->join_secret != 0) kicks_.push_back({seat->join_secret, why});
  if (Member* member = seat->member()) {
    member->connection().turn_away(member->visit(), {Reason::kicked, why});
    remove(*member, true);
  }
}

const std::string* Room::why_kicked(std::uint64_t join_secret) const {
  const auto kick = std::ranges::find(kicks_, join_secret, &Kick::join_secret);
  return kick == kicks_.end() ? nullptr : &kick->why;
}

void Room::switch_everyone(Mode mode) {
  for (const auto& member : members_) member->ask_to_switch(mode);
}

bool Room::is_creator(const Member& member) const {
  return charter_.has_creator && !member.seats().empty() && member.seats().front()->player() == PlayerId{1};
}

}  // namespace netcore::detail
