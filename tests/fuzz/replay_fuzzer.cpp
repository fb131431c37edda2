// Replay files. Random bytes rarely pass a checksum, so each input is also tried as records with good ones.
#include <algorithm>
#include <cstdint>

#include "netcore/replay.hpp"
#include "record/replay_encoder.hpp"
#include "rules/walk.hpp"
#include "world/keyframe.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;

// A header and a first world with a walker in it.
Bytes make_opening() {
  const RoomInfo room{.game = std::string{walk::Walk::id.name},
                      .game_version = walk::Walk::id.version,
                      .name = "default/main",
                      .settings = to_bytes(walk::Walk::Settings{.map = walk::Map{8, 8}})};
  const auto world = first_world(*make_rules(walk::Walk{}), room);
  world->step({.joins = {{{1}, "ada"}}}, Certainty::confirmed);
  ReplayEncoder encoder{FileState::recording, room};
  encoder.add_restart(*world);
  return {encoder.pending().begin(), encoder.pending().end()};
}

// Each record is a byte for its kind, a byte for its size, and its payload.
Bytes with_checksums(Bytes file, ByteView records) {
  while (records.size() >= 2) {
    const auto kind = static_cast<RecordKind>(static_cast<int>(RecordKind::frame) + static_cast<int>(records[0]) % 7);
    const std::size_t size = std::min(static_cast<std::size_t>(records[1]), records.size() - 2);
    put_record(file, 0, kind, records.subspan(2, size));
    records = records.subspan(2 + size);
  }
  return file;
}

void play(Bytes content) {
  try {
    Replay<walk::Walk> replay{std::move(content)};
    while (replay.step()) {
    }
    replay.seek(replay.last_tick() - 1);
    static_cast<void>(replay.verify());
    static_cast<void>(replay.diff(replay));
  } catch (const ReplayError&) {
    // The one outcome, other than playing, that a bad file may have.
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Bytes opening = make_opening();
  const ByteView input = std::as_bytes(std::span{data, size});
  play({input.begin(), input.end()});
  play(with_checksums(make_preamble(FileState::recording), input));
  play(with_checksums(opening, input));
  return 0;
}
