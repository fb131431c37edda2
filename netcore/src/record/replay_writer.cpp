#include "record/replay_writer.hpp"

#include <stdexcept>

namespace netcore::detail {

ReplayWriter::ReplayWriter(const std::string& path, const RoomInfo& room)
    : path_{path}, file_{path, platform::File::Access::create}, encoder_{FileState::recording, room} {
  write();
}

void ReplayWriter::restart(const Simulation& world) {
  encoder_.add_restart(world);
  write();
}

void ReplayWriter::append(const FrameData& frame, const Simulation& world_after) {
  encoder_.add_frame(frame, world_after);
  write();
}

void ReplayWriter::write() {
  if (encoder_.written() + encoder_.pending().size() > max_replay_size) {
    throw std::runtime_error{path_ + " is as large as a replay may be, 1 GiB"};
  }
  encoder_.write_to(file_);
}

}  // namespace netcore::detail
