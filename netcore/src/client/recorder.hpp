#pragma once

#include <cstdint>
#include <optional>

#include "record/replay_writer.hpp"

namespace netcore::detail {

struct ClientContext;

// Writes `ClientOptions::replay_file`. A room keeps its file through a rejoin and a restart of the server. A failure
// is one warning, and ends that room's recording.
class Recorder {
 public:
  void restart(ClientContext& context, const RoomInfo& room, const Simulation& world);
  void append(ClientContext& context, const FrameData& frame, const Simulation& world_after);

 private:
  void give_up(ClientContext& context, const std::exception& cause);

  std::optional<std::uint64_t> room_id_;
  int files_ = 0;
  std::optional<ReplayWriter> writer_;
};

}  // namespace netcore::detail
