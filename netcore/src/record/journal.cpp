#include "record/journal.hpp"

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "record/journal_folder.hpp"
#include "world/field_list.hpp"

namespace netcore::detail {

using platform::File;

Journal::Journal(std::shared_ptr<JournalFolder> folder, ReplayHeader header, const Simulation* first_world)
    : folder_{std::move(folder)},
      header_{std::move(header)},
      volume_{new_volume()},
      tick_{first_world ? first_world->tick() : Tick{}} {
  folder_->journals.insert(this);
  attempt([&] {
    if (first_world) volume_.encoder.add_restart(*first_world);
    write_within_budget();
  });
}

Journal::Journal(std::shared_ptr<JournalFolder> folder, const std::string& path, const ReplayFile& file,
                 const Simulation* corrected)
    : folder_{std::move(folder)},
      header_{file.room(), file.server_data()},
      volume_{path, ReplayEncoder{file}, std::nullopt, file.stretches().front().frames_offset},
      tick_{file.info().last_tick},
      stalled_{file.info().cut_at.has_value()} {
  folder_->journals.insert(this);
  attempt([&] {
    if (corrected) volume_.encoder.add_restart(*corrected);
    write(volume_);
  });
}

Journal::~Journal() { folder_->journals.erase(this); }

void Journal::restart(const Simulation& world) {
  if (finished_) return;
  tick_ = next_try_ = world.tick();
  attempt([&] {
    volume_.encoder.add_restart(world);
    write(volume_);
  });
}

void Journal::append(const FrameData& frame, const Simulation* world_after) {
  if (finished_) return;
  tick_ = tick_ + 1;
  attempt([&] { world_after ? record(frame, *world_after) : record_relayed(frame); });
}

void Journal::set_server_data(Bytes data) {
  if (finished_ || data == header_.server_data) return;
  header_.server_data = std::move(data);
  volume_.encoder.add_server_data(header_.server_data);
  if (!stalled_) attempt([this] { write(volume_); });
}

void Journal::finish() {
  folder_->journals.erase(this);
  if (std::exchange(finished_, true) || !volume_.file) return;
  folder_->close(volume_.path, *volume_.file);
  volume_.file.reset();
}

Journal::Volume Journal::new_volume() const {
  return {folder_->new_path(header_.room.name), {FileState::open_journal, header_.room, header_.server_data}};
}

void Journal::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    // A relay room has no keyframe to start again from, so its frames wait in memory.
    if (!header_.room.relay) volume_.encoder.discard();
    stalled_ = true;
    ++folder_->write_failures;
    back_off(std::string{error.what()} + "; play goes on, but a crash would lose what is not written");
  }
}

void Journal::record(const FrameData& frame, const Simulation& world) {
  if (stalled_ && tick_ < next_try_) return;
  volume_.encoder.add_frame(frame, world);
  if (is_worth_rotating() && !folder_->make_room(volume_.encoder.pending().size())) {
    rotate(world);  // only a closed file can be removed
  } else {
    write_within_budget();
  }
  if (tick_ >= next_try_) rotate_if_full(world);
}

// A new file must save more than it costs, or a small limit would start one on every tick.
bool Journal::is_worth_rotating() const { return volume_.encoder.written() > 2 * volume_.opening_size; }

void Journal::rotate_if_full(const Simulation& world) {
  try {
    if (is_worth_rotating() && volume_.encoder.written() >= folder_->file_limit()) rotate(world);
    warned_ = false;
  } catch (const std::exception& error) {
    back_off(std::string{error.what()} + "; it goes on in " + volume_.path);
  }
}

void Journal::record_relayed(const FrameData& frame) {
  ReplayEncoder& encoder = volume_.encoder;
  if (encoder.written() + encoder.pending().size() >= max_replay_size - max_world_size) {
    warn("it is full, and a relay room has no keyframe to start another; play goes on, but cannot be resumed");
    finish();
    return;
  }
  encoder.add_frame(frame);
  if (tick_ < next_try_) return;
  write_within_budget();
  warned_ = false;
}

// The old file closes only once the new one is whole, so a crash in between leaves one to resume from.
void Journal::rotate(const Simulation& world) {
  Volume next = new_volume();
  next.encoder.add_restart(world);
  write(next);
  std::swap(volume_, next);
  if (next.file) folder_->close(next.path, *next.file);
  folder_->make_room(0);
}

void Journal::write_within_budget() {
  if (!folder_->make_room(volume_.encoder.pending().size())) {
    throw std::runtime_error{"open journals fill the disk limit of " + std::to_string(folder_->disk_limit()) +
                             " bytes"};
  }
  write(volume_);
}

void Journal::write(Volume& volume) {
  const std::size_t size = volume.encoder.pending().size();
  const bool is_new = volume.encoder.written() == 0;
  try {
    if (!volume.file) volume.file.emplace(volume.path, is_new ? File::Access::create_private : File::Access::edit);
    if (stalled_) volume.file->truncate(volume.encoder.written());
    volume.encoder.write_to(*volume.file);
  } catch (const std::runtime_error&) {
    if (is_new && volume.file) {
      volume.file.reset();
      std::error_code ignored;
      std::filesystem::remove(volume.path, ignored);
    }
    throw;
  }
  if (is_new) volume.opening_size = size;
  folder_->count_written(size);
  stalled_ = false;
}

// One warning for each spell of trouble.
void Journal::back_off(const std::string& why) {
  next_try_ = tick_ + header_.room.tick_rate;
  if (!std::exchange(warned_, true)) warn(why);
}

void Journal::warn(const std::string& text) {
  folder_->warn("the journal of " + in_quotes(header_.room.name) + ": " + text);
}

}  // namespace netcore::detail
