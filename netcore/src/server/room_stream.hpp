#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "server/room.hpp"
#include "transfer/transfer_channel.hpp"

namespace netcore::detail {

// Keeps another server's RoomCopy current, from the room's next tick on and for as long as it exists.
class RoomStream final : public Room::Listener {
 public:
  struct Options {
    TransferId id = 0;
    bool with_history = false;
    std::function<std::optional<CodeOwnership>()> join_code;
  };

  RoomStream(TransferChannel& channel, Options options) : channel_{&channel}, options_{std::move(options)} {}

  [[nodiscard]] bool has_begun() const { return begun_; }
  // Pauses the room after its next tick, and seals the copy there.
  void seal_soon() { seals_soon_ = true; }
  void seal(Room& room);
  [[nodiscard]] bool is_sealed() const { return sealed_; }

  void after_tick(Room& room, const FrameData& frame) override;

 private:
  void begin(Room& room);
  void send_state(const Room& room);

  TransferChannel* channel_;
  Options options_;
  bool begun_ = false;
  bool seals_soon_ = false;
  bool sealed_ = false;
  std::optional<OutcomeWriter> outcomes_;
  BitWriter bits_;
};

}  // namespace netcore::detail
