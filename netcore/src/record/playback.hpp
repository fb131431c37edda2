// A world that moves through a replay.
#pragma once

#include <memory>

#include "record/replay_file.hpp"

namespace netcore::detail {

// The calls are those of AnyReplay.
class Playback {
 public:
  Playback(std::shared_ptr<const Rules> rules, std::shared_ptr<const ReplayFile> file);

  [[nodiscard]] const ReplayFile& file() const { return *file_; }
  [[nodiscard]] const Simulation& world() const { return *world_; }
  [[nodiscard]] Tick tick() const { return world_->tick(); }

  bool step();
  void seek(Tick tick);

  [[nodiscard]] Comparison verify() const;
  [[nodiscard]] Comparison diff(const Playback& other) const;

 private:
  void load_segment(std::size_t segment);
  void play_frame();

  std::shared_ptr<const Rules> rules_;
  std::shared_ptr<const ReplayFile> file_;
  RecordReader reader_;
  std::unique_ptr<Simulation> world_;
  std::size_t segment_ = 0;
  std::size_t offset_ = 0;
  bool failed_ = false;  // a step threw, and may have left the world half changed
  FrameData frame_;
};

// Plays the records from `offset` to the end on `world`, against each hash and checkpoint. It stops early only at
// a keyframe, once it has found a divergence.
Comparison play_against_records(const Rules& rules, const ReplayFile& file, std::size_t offset, Simulation& world);

}  // namespace netcore::detail
