#include "client/replay_recorder.hpp"

#include <filesystem>
#include <stdexcept>
#include <utility>

namespace netcore::detail {
namespace {

std::string numbered(std::filesystem::path path, int number) {
  if (number > 1)
    path.replace_filename(path.stem().string() + '-' + std::to_string(number) + path.extension().string());
  return path.string();
}

}  // namespace

void ReplayRecorder::restart(const RoomInfo& room, const Simulation& world) {
  if (path_.empty()) return;
  try {
    if (std::exchange(room_id_, room.id) != room.id) writer_.emplace(numbered(path_, ++files_), room);
    if (writer_) writer_->restart(world);
  } catch (const std::runtime_error& error) {
    give_up(error);
  }
}

void ReplayRecorder::append(const FrameData& frame, const Simulation& world_after) {
  try {
    if (writer_) writer_->append(frame, world_after);
  } catch (const std::runtime_error& error) {
    give_up(error);
  }
}

void ReplayRecorder::give_up(const std::exception& cause) {
  writer_.reset();
  notices_->post(notice::Warning{cause.what()});
}

}  // namespace netcore::detail
