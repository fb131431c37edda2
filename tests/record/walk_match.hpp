// A room of Walk with no server around it: bots, frames and a world.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "netcore/replay.hpp"
#include "rules/bot.hpp"
#include "world/keyframe.hpp"

namespace record_test {

const netcore::detail::Rules& walk_rules();

class WalkMatch {
 public:
  explicit WalkMatch(int players = 2, std::string name = "default/main", std::uint64_t seed = 1,
                     walk::Map map = {32, 32});

  // Seals the next frame, as a room would, and steps the world.
  const netcore::detail::FrameData& step();

  // `Recorder::append` is given each frame, and the world after it.
  template <class Recorder>
  void play(int ticks, Recorder& recorder) {
    for (int tick = 0; tick < ticks; ++tick) {
      const netcore::detail::FrameData& frame = step();
      if constexpr (requires { recorder.append(frame, *world); }) {
        recorder.append(frame, *world);
      } else {
        recorder.append(frame, room.relay ? nullptr : world.get());
      }
    }
  }

  // Writes a whole replay, from the present world.
  void record(const std::string& path, int ticks);
  // Moves the first player's walker one tile east, outside the rules.
  void corrupt() const;
  // Of the world at that tick, the last time that it was played.
  [[nodiscard]] std::uint32_t hash_at(netcore::Tick tick) const;

  bool lags = false;  // Each input comes with a view of the past, as a real player's does.
  netcore::detail::RoomInfo room;
  std::unique_ptr<netcore::detail::Simulation> world;

 private:
  void take_inputs();

  std::vector<walk::Bot> bots_;
  netcore::detail::FrameData frame_;
  std::vector<std::uint32_t> hashes_;
};

// Shows the hash of its world.
class HashedReplay : public netcore::Replay<walk::Walk> {
 public:
  using Replay::Replay;

  [[nodiscard]] std::uint32_t hash() const { return netcore::detail::hash_world(simulation()); }
};

}  // namespace record_test
