#include "record/replay_writer.hpp"

#include <stdexcept>
#include <utility>

#include "netcore/replay.hpp"
#include "platform/file.hpp"

namespace netcore::detail {

ReplayWriter::ReplayWriter(std::string path, const RoomInfo& room)
    : path_{std::move(path)},
      encoder_{FileState::recording, room},
      frames_per_sync_{room.tick_rate / 2},
      frames_until_sync_{frames_per_sync_} {}

ReplayWriter::~ReplayWriter() {
  try {
    sync_.finish();
    if (file_) file_->sync();
  } catch (const std::runtime_error&) {
    // There is nobody left to tell, and the file plays as far as the disk took it.
  }
}

void ReplayWriter::restart(const Simulation& world) {
  encoder_.add_restart(world);
  frames_until_sync_ = 0;
  write();
}

void ReplayWriter::append(const FrameData& frame, const Simulation& world_after) {
  encoder_.add_frame(frame, world_after);
  if (frames_until_sync_ > 0) --frames_until_sync_;
  write();
}

void ReplayWriter::write() {
  if (encoder_.written() + encoder_.pending().size() > max_replay_size) {
    throw std::runtime_error{path_ + " is as large as a replay may be, 1 GiB"};
  }
  if (file_) {
    encoder_.flush([this](std::uint64_t offset, ByteView bytes) { file_->write_at(offset, bytes); });
    sync_if_due();
  } else {
    encoder_.flush([this](std::uint64_t /*offset*/, ByteView bytes) {
      platform::save_file(path_, bytes, platform::Readers::anyone);
    });
    file_.emplace(path_, platform::File::Access::edit);
  }
}

void ReplayWriter::sync_if_due() {
  if (frames_until_sync_ > 0 || sync_.is_running()) return;
  sync_.finish();
  sync_.start([this] { file_->sync(); });
  frames_until_sync_ = frames_per_sync_;
}

}  // namespace netcore::detail
