#include "server/seat_table.hpp"

#include <algorithm>
#include <utility>

#include "security/seat_token.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t kicks_remembered = 64;

}  // namespace

SeatTable::SeatTable(const RoomSimulation& simulation, const RoomKeys& keys)
    : keys_{keys}, last_player_{simulation.core().last_player} {
  for (const Player& player : simulation.core().roster.players()) {
    seats_.push_back(std::make_unique<Seat>(player, simulation.held_input(player.id), simulation.ledger(player.id)));
  }
}

Seat* SeatTable::find(PlayerId player) const {
  const auto place = std::ranges::lower_bound(seats_, player, {}, &Seat::player);
  return place != seats_.end() && (*place)->player() == player ? place->get() : nullptr;
}

int SeatTable::taken() const { return static_cast<int>(std::ranges::count(seats_, false, &Seat::is_leaving)); }

int SeatTable::taken_from(Origin origin) const {
  return static_cast<int>(std::ranges::count_if(
      seats_, [origin](const auto& seat) { return seat->address && origin_of(*seat->address) == origin; }));
}

Seat& SeatTable::add(std::string name, Bytes profile, std::uint32_t salt) {
  ++last_player_.value;
  return *seats_.emplace_back(std::make_unique<Seat>(last_player_, std::move(name), std::move(profile), salt));
}

void SeatTable::seal(const RoomSimulation& simulation, FrameData& frame) {
  for (const auto& seat : seats_) platform::prefetch(*seat);
  for (const auto& seat : seats_) seat->prefetch();
  for (const auto& seat : seats_) seat->seal(simulation, frame);
}

void SeatTable::remove_leavers() {
  std::erase_if(seats_, [](const auto& seat) { return seat->is_leaving(); });
}

void SeatTable::expire(Time now, Duration expiry) {
  for (const auto& seat : seats_) {
    if (seat->has_expired(now, expiry)) seat->leave();
  }
}

Seat* SeatTable::claim(const TokenProof& proof, ByteView handshake_hash) const {
  Seat* seat = find(proof.player);
  const TokenCheck check = seat ? check_token(proof, token(*seat), handshake_hash) : TokenCheck::other_token;
  if (check == TokenCheck::forged) {
    throw Refusal{Reason::untrusted, "forged proof: that of the seat's token was not made for this connection"};
  }
  return check == TokenCheck::genuine && !seat->is_leaving() ? seat : nullptr;
}

std::vector<Seat*> SeatTable::taken_with(std::uint64_t join_secret) const {
  std::vector<Seat*> found;
  for (const auto& seat : seats_) {
    if (join_secret != 0 && seat->join_secret == join_secret && !seat->is_leaving()) found.push_back(seat.get());
  }
  return found;
}

void SeatTable::kick(Seat& seat, const Refusal& why) {
  seat.leave();
  if (kicks_.size() == kicks_remembered) kicks_.erase(kicks_.begin());
  if (seat.join_secret != 0) kicks_.push_back({seat.join_secret, why});
}

const Refusal* SeatTable::why_kicked(std::uint64_t join_secret) const {
  const auto kick = std::ranges::find(kicks_, join_secret, &Kick::join_secret);
  return kick == kicks_.end() ? nullptr : &kick->why;
}

}  // namespace netcore::detail
