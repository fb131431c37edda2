// Records a match as a frame client sees it.
#pragma once

#include <optional>
#include <string>

#include "platform/background.hpp"
#include "platform/file.hpp"
#include "record/replay_encoder.hpp"

namespace netcore::detail {

// Each call is written before it returns, or throws std::runtime_error with the cause. The file then still plays up
// to the call before, and the writer is of no more use. Only the first world and the destructor wait for the disk.
class ReplayWriter {
 public:
  // The file is replaced when the first world comes.
  ReplayWriter(std::string path, const RoomInfo& room);
  ReplayWriter(const ReplayWriter&) = delete;
  ReplayWriter& operator=(const ReplayWriter&) = delete;
  ~ReplayWriter();

  // A keyframe: the first, or one after a gap or a repair. It may go back in time.
  void restart(const Simulation& world);
  // Adds a keyframe too, once a minute.
  void append(const FrameData& frame, const Simulation& world_after);

 private:
  void write();
  void sync_if_due();

  std::string path_;
  ReplayEncoder encoder_;
  int frames_per_sync_;
  int frames_until_sync_;
  std::optional<platform::File> file_;
  platform::BackgroundTask sync_;
};

}  // namespace netcore::detail
