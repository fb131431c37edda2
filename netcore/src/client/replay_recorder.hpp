#pragma once

#include <cstdint>
#include <optional>

#include "client/notices.hpp"
#include "record/replay_writer.hpp"

namespace netcore::detail {

// Writes `ClientOptions::replay_file`. A room keeps its file through a rejoin and a restart of the server. A failure
// is one warning, and ends that room's recording.
class ReplayRecorder {
 public:
  // With no path it does nothing.
  ReplayRecorder(std::string path, Notices& notices) : path_{std::move(path)}, notices_{&notices} {}

  void restart(const RoomInfo& room, const Simulation& world);
  void append(const FrameData& frame, const Simulation& world_after);

 private:
  void give_up(const std::exception& cause);

  std::string path_;
  Notices* notices_;
  std::optional<std::uint64_t> room_id_;
  int files_ = 0;
  std::optional<ReplayWriter> writer_;
};

}  // namespace netcore::detail
