#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "frame_sync/frame_log.hpp"
#include "frame_sync/keyframe_source.hpp"
#include "netcore/transport.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// What a room does with the frames that it seals: a RulesSimulation runs the game, and a RelaySimulation leaves that
// to the clients.
class RoomSimulation : public KeyframeSource {
 public:
  // A client, as a witness of the world.
  struct Witness {
    LinkId link{};
    int seats = 0;
  };
  struct Outgoing {
    std::optional<LinkId> to;  // none for every member
    ServerMessage message;
  };

  RoomSimulation(const RoomSimulation&) = delete;
  RoomSimulation& operator=(const RoomSimulation&) = delete;
  virtual ~RoomSimulation() = default;

  [[nodiscard]] const RoomInfo& info() const { return info_; }
  [[nodiscard]] const FrameLog& log() const { return log_; }
  [[nodiscard]] Tick tick() const { return log_.newest(); }
  // Whether a client that has no world can be given one.
  [[nodiscard]] bool has_base() const { return log_.reaches(latest_tick()); }

  // Null in a relay room.
  [[nodiscard]] virtual const Simulation* world() const = 0;
  [[nodiscard]] virtual const WorldCore& core() const = 0;
  [[nodiscard]] virtual SeatLedger ledger(PlayerId player) const = 0;
  [[nodiscard]] virtual Packed held_input(PlayerId player) const = 0;

  [[nodiscard]] virtual bool accepts(const Packed& input) const = 0;
  [[nodiscard]] virtual bool allows(PlayerId player, ByteView command) const = 0;
  [[nodiscard]] virtual bool knows_chat() const { return false; }
  [[nodiscard]] virtual bool is_chat(ByteView /*command*/) const { return false; }
  // Logs the next frame, with a hash if one is due, and applies it. Throws whatever the game does.
  virtual void step(FrameData& frame) = 0;

  // After the rules have failed: goes back to the last world that can be saved. No step may follow.
  virtual void roll_back() {}
  // Frees the game's Engine, as a program's handle may keep the world for long. No step may follow.
  virtual void close() {}
  // A world that holds only what a player owns. Null without rules.
  [[nodiscard]] virtual std::unique_ptr<Simulation> belongings(PlayerId /*player*/) const { return nullptr; }

  // A room that has its own world needs no word from its clients, and its journal has its keyframes.
  virtual void receive(const Witness& /*from*/, const msg::WorldReport& /*report*/) {}
  virtual std::vector<Outgoing> take_outgoing() { return {}; }
  [[nodiscard]] virtual const Keyframe* keyframe_to_store() const { return nullptr; }

 protected:
  RoomSimulation(RoomInfo info, FrameLog log) : info_{std::move(info)}, log_{std::move(log)} {}

  RoomInfo info_;
  FrameLog log_;
};

}  // namespace netcore::detail
