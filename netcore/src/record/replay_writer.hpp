// Records a match as a frame client sees it.
#pragma once

#include <string>

#include "record/replay_encoder.hpp"

namespace netcore::detail {

// Each call is written before it returns, or throws std::runtime_error with the cause. The file then still plays up
// to the call before, and the writer is of no more use.
class ReplayWriter {
 public:
  // Replaces the file.
  ReplayWriter(const std::string& path, const RoomInfo& room);

  // A keyframe: the first, or one after a gap or a repair. It may go back in time.
  void restart(const Simulation& world);
  // Adds a keyframe too, once a minute.
  void append(const FrameData& frame, const Simulation& world_after);

 private:
  void write();

  std::string path_;
  platform::File file_;
  ReplayEncoder encoder_;
};

}  // namespace netcore::detail
