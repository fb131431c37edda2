#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "server/refusal.hpp"
#include "server/room_keys.hpp"
#include "server/seat.hpp"

namespace netcore::detail {

// A room's seats, and the ways in which a client can claim one back.
class SeatTable {
 public:
  // With a waiting seat for each player that the simulation has.
  SeatTable(const RoomSimulation& simulation, const RoomKeys& keys);

  // By player. Those that are leaving stay until the next frame has been sealed.
  [[nodiscard]] std::span<const std::unique_ptr<Seat>> all() const { return seats_; }
  [[nodiscard]] Seat* find(PlayerId player) const;
  [[nodiscard]] int taken() const;
  [[nodiscard]] int taken_from(Origin origin) const;

  Seat& add(std::string name, Bytes profile, std::uint32_t salt);
  void seal(const RoomSimulation& simulation, FrameData& frame);
  void remove_leavers();
  void expire(Time now, Duration expiry);
  void clear() { seats_.clear(); }

  [[nodiscard]] std::string token(const Seat& seat) const { return keys_.token(seat.player(), seat.salt()); }
  // Null for a token that was not given out for one of these very seats. Throws a Refusal for a forged proof.
  [[nodiscard]] Seat* claim(const TokenProof& proof, ByteView handshake_hash) const;
  [[nodiscard]] std::vector<Seat*> taken_with(std::uint64_t join_secret) const;

  void kick(Seat& seat, const Refusal& why);
  // For a client whose link was down when it was kicked, and that comes back by itself. Null for any other.
  [[nodiscard]] const Refusal* why_kicked(std::uint64_t join_secret) const;

 private:
  struct Kick {
    std::uint64_t join_secret = 0;
    Refusal why;
  };

  RoomKeys keys_;
  std::vector<std::unique_ptr<Seat>> seats_;
  std::vector<Kick> kicks_;
  PlayerId last_player_;
};

}  // namespace netcore::detail
