#include "record/desync_report.hpp"

#include <filesystem>

#include "netcore/save_file.hpp"
#include "netcore/text.hpp"
#include "platform/file.hpp"
#include "record/file_name.hpp"
#include "record/replay_encoder.hpp"
#include "world/diff.hpp"

namespace netcore::detail {
namespace {

namespace fs = std::filesystem;

std::string unused_stem(const fs::path& dir, const RoomInfo& room, Tick tick) {
  const std::string first = (dir / ("desync-" + file_name_for(room.name) + '-' + std::to_string(tick.value))).string();
  std::string stem = first;
  for (int count = 2; fs::exists(stem + ".txt") || fs::exists(stem + ".replay"); ++count) {
    stem = first + '-' + std::to_string(count);
  }
  return stem;
}

// With both worlds as checkpoints, at least one differs from whatever the frames lead to on the author's machine.
ReplayEncoder encode_replay(const RoomInfo& room, const Simulation& last_good, std::span<const FrameData> frames,
                            const Simulation& ours, const Simulation* theirs) {
  ReplayEncoder encoder{FileState::recording, room};
  encoder.add_restart(last_good);
  Tick tick = last_good.tick();
  const auto add_worlds_at_tick = [&] {
    if (theirs && theirs->tick() == tick) encoder.add_checkpoint(*theirs);
    if (ours.tick() == tick) encoder.add_checkpoint(ours);
  };
  add_worlds_at_tick();
  for (const FrameData& frame : frames) {
    encoder.add_frame(frame);
    tick = tick + 1;
    add_worlds_at_tick();
  }
  return encoder;
}

std::string describe_desync(const RoomInfo& room, Tick last_good, const Simulation& ours, const Simulation* theirs,
                            std::span<const Difference> differences, const fs::path& replay) {
  std::string text = "netcore desync report 1\n";
  text += "game: " + in_quotes(room.game) + ", rules version " + std::to_string(room.game_version) + '\n';
  text += "room: " + in_quotes(room.name) + '\n';
  text += "agreed at tick: " + std::to_string(last_good.value) + '\n';
  text += "differed at tick: " + std::to_string(ours.tick().value) + '\n';
  text += "replay: " + replay.filename().string() + '\n';

  text += "\n== Differences, this client against the server ==\n";
  for (const Difference& difference : differences) text += to_string(difference) + '\n';
  text += "\n== This client's world ==\n" + describe_world(ours);
  text += "\n== The server's world ==\n" + (theirs ? describe_world(*theirs) : "not known\n");
  return text;
}

}  // namespace

std::string write_desync_report(const std::string& dir, const RoomInfo& room, const Simulation& last_good,
                                std::span<const FrameData> frames_since, const Simulation& ours,
                                const Simulation* theirs, std::span<const Difference> differences) {
  make_folders(dir);
  const std::string stem = unused_stem(dir, room, ours.tick());
  const std::string replay_path = stem + ".replay";
  std::string text_path = stem + ".txt";

  platform::save_file(replay_path, encode_replay(room, last_good, frames_since, ours, theirs).pending(),
                      platform::Readers::anyone);
  const std::string text = describe_desync(room, last_good.tick(), ours, theirs, differences, replay_path);
  platform::save_file(text_path, std::as_bytes(std::span{text}), platform::Readers::anyone);
  return text_path;
}

}  // namespace netcore::detail
