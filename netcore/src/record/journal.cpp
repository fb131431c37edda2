#include "record/journal.hpp"

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "frame_sync/frame_codec.hpp"
#include "netcore/text.hpp"
#include "record/journal_folder.hpp"

namespace netcore::detail {

Journal::Journal(std::shared_ptr<JournalFolder> folder, ReplayHeader header, const Simulation* first_world,
                 const Outbox* unread)
    : folder_{std::move(folder)}, header_{std::move(header)}, output_{new_output()} {
  catch_failure([&] {
    if (first_world) output_.encoder.add_restart(*first_world, unread);
    write_within_limit();
  });
}

Journal::Journal(std::shared_ptr<JournalFolder> folder, const FoundJournal& found, const ReplayFile& file,
                 const Simulation* corrected)
    : folder_{std::move(folder)},
      header_{file.room(), file.server_data()},
      output_{JournalFolder::existing_file(found), ReplayEncoder{file}, file.segments().front().frames_offset} {
  catch_failure([&] {
    if (corrected) output_.encoder.add_restart(*corrected);
    write(output_);
  });
}

Journal::~Journal() {
  set_failing(false);
  folder_->release_handle(*output_.file);
}

void Journal::append(const FrameData& frame, const Simulation* world_after) {
  if (finished_) return;
  if (ticks_until_retry_ > 0) --ticks_until_retry_;
  catch_failure([&] { world_after ? record(frame, *world_after) : record_relayed(frame); });
}

void Journal::append_all(const FrameLog& log) {
  BitWriter frames;
  log.write_after(log.start(), frames);
  for_each_frame(frames.reader(), [this](const FrameData& frame) { output_.encoder.add_frame(frame); });
  catch_failure([this] { write_within_limit(); });
}

void Journal::set_server_data(Bytes data) {
  if (finished_ || data == header_.server_data) return;
  header_.server_data = data;
  output_.encoder.set_server_data(std::move(data));
  if (!write_failed_) catch_failure([this] { write(output_); });
}

void Journal::restart(const Simulation& world) {
  if (finished_) return;
  catch_failure([&] {
    output_.encoder.add_restart(world, outbox_);
    has_lost_its_file() ? rotate(world) : write(output_);
  });
}

void Journal::finish() {
  set_failing(false);
  if (!std::exchange(finished_, true)) folder_->close(output_.file);
}

bool Journal::is_healthy() const { return !finished_ && !write_failed_ && !output_.file->sync_failed; }

Journal::Output Journal::new_output() const {
  return {folder_->new_file(header_.room.name), {FileState::open_journal, header_.room, header_.server_data}};
}

template <class Work>
void Journal::catch_failure(Work work) {
  try {
    work();
  } catch (const std::exception& error) {
    // A relay room has no keyframe to start again from, so its frames wait in memory.
    if (!header_.room.relay) output_.encoder.discard();
    write_failed_ = true;
    back_off(std::string{error.what()} + "; play goes on, but a crash would lose what is not written");
  }
  set_failing(!is_healthy());
}

void Journal::record(const FrameData& frame, const Simulation& world) {
  if (write_failed_ && ticks_until_retry_ > 0) return;
  if (has_lost_its_file()) {
    rotate(world);
    return;
  }
  output_.encoder.add_frame(frame, world, outbox_);
  if (is_worth_rotating() && !folder_->retention().reserve(output_.encoder.pending().size())) {
    rotate(world);  // only a closed file can be removed
  } else {
    write_within_limit();
  }
  if (ticks_until_retry_ == 0) rotate_if_full(world);
}

void Journal::record_relayed(const FrameData& frame) {
  ReplayEncoder& encoder = output_.encoder;
  // The margin leaves room for this frame and the server's data.
  if (encoder.written() + encoder.pending().size() >= max_replay_size - 2 * max_world_size) {
    warned_ = false;
    back_off("it is as large as a replay may be; play goes on, but cannot be resumed");
    finish();
    return;
  }
  encoder.add_frame(frame);
  if (ticks_until_retry_ > 0) return;
  write_within_limit();
  warned_ = false;
}

// After a failed sync the system may have dropped what it could not write, even if later syncs work.
bool Journal::has_lost_its_file() const {
  const JournalFile& file = *output_.file;
  if (file.stage == JournalFile::Stage::named && file.ever_failed_sync) return true;
  if (is_healthy() || file.stage == JournalFile::Stage::absent) return false;
  return !std::filesystem::exists(file.draft_path()) && !std::filesystem::exists(file.path);
}

// A new file must save more than it costs, or a small limit would start one on every tick.
bool Journal::is_worth_rotating() const {
  return output_.encoder.written() > 2 * output_.opening_size && !output_.file->sync_failed;
}

void Journal::rotate_if_full(const Simulation& world) {
  try {
    if (is_worth_rotating() && output_.encoder.written() >= folder_->file_limit()) rotate(world);
    warned_ = false;
  } catch (const std::exception& error) {
    back_off(std::string{error.what()} + "; it goes on in " + output_.file->path);
  }
}

void Journal::rotate(const Simulation& world) {
  Output next = new_output();
  next.encoder.add_restart(world, outbox_);
  write(next);
  folder_->replace(output_.file, *next.file);
  output_ = std::move(next);
}

void Journal::write_within_limit() {
  Retention& retention = folder_->retention();
  if (!retention.reserve(output_.encoder.pending().size())) {
    throw std::runtime_error{"open journals fill the disk limit of " + std::to_string(retention.limit()) + " bytes"};
  }
  write(output_);
}

void Journal::write(Output& output) {
  if (write_failed_) folder_->cut_back(*output.file, output.encoder.written());
  if (output.encoder.written() == 0) output.opening_size = output.encoder.pending().size();
  output.encoder.flush([&](std::uint64_t offset, ByteView bytes) { folder_->write(output.file, offset, bytes); });
  write_failed_ = false;
}

// Failures in a row give one warning.
void Journal::back_off(const std::string& why) {
  folder_->count_failure();
  ticks_until_retry_ = header_.room.tick_rate;
  if (!std::exchange(warned_, true)) folder_->warn("the journal of " + in_quotes(header_.room.name) + ": " + why);
}

void Journal::set_failing(bool failing) {
  if (std::exchange(failing_, failing) != failing) folder_->count_failing(failing ? 1 : -1);
}

}  // namespace netcore::detail
