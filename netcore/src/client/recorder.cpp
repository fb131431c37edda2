#include "client/recorder.hpp"

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "client/context.hpp"

namespace netcore::detail {
namespace {

std::string numbered(std::filesystem::path path, int number) {
  if (number > 1)
    path.replace_filename(path.stem().string() + '-' + std::to_string(number) + path.extension().string());
  return path.string();
}

}  // namespace

void Recorder::restart(ClientContext& context, const RoomInfo& room, const Simulation& world) {
  const std::string& path = context.options.replay_file;
  if (path.empty()) return;
  try {
    if (std::exchange(room_id_, room.id) != room.id) writer_.emplace(numbered(path, ++files_), room);
    if (writer_) writer_->restart(world);
  } catch (const std::runtime_error& error) {
    give_up(context, error);
  }
}

void Recorder::append(ClientContext& context, const FrameData& frame, const Simulation& world_after) {
  try {
    if (writer_) writer_->append(frame, world_after);
  } catch (const std::runtime_error& error) {
    give_up(context, error);
  }
}

void Recorder::give_up(ClientContext& context, const std::exception& cause) {
  writer_.reset();
  context.notices.post(notice::Warning{cause.what()});
}

}  // namespace netcore::detail
