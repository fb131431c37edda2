#include "record/sync_queue.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <stdexcept>

namespace netcore::detail {
namespace {

constexpr Duration sync_period = std::chrono::milliseconds{500};
constexpr Duration longest_loss = std::chrono::seconds{2};
// File systems serve syncs that wait together with one flush, so many rooms take little longer than one.
constexpr std::size_t syncs_at_once = 16;

}  // namespace

void SyncQueue::add(const std::shared_ptr<JournalFile>& file) {
  if (std::exchange(file->queued, true)) return;
  if (waiting_.empty()) waiting_since_ = netcore::now();
  waiting_.push_back(file);
  if (file->stage == JournalFile::Stage::draft && !file->sync_failed) has_new_draft_ = true;
}

void SyncQueue::start_if_due(Time now) {
  if (has_batch() || waiting_.empty()) return;
  if (!has_new_draft_ && last_start_ && now - *last_start_ < sync_period) return;
  last_start_ = now;
  start();
}

void SyncQueue::start() {
  if (waiting_.empty()) return;
  batch_ = std::exchange(waiting_, {});
  batch_waiting_since_ = waiting_since_;
  has_new_draft_ = false;
  for (const auto& file : batch_) {
    file->queued = false;
    jobs_.push_back({file->path, file->stage == JournalFile::Stage::draft ? file->draft_path() : ""});
  }
  task_.start([this] { run(dir_, jobs_); });
}

std::vector<SyncQueue::Result> SyncQueue::collect() {
  task_.finish();
  std::vector<Result> results;
  for (std::size_t index = 0; index < batch_.size(); ++index) {
    results.push_back({std::move(batch_[index]), std::move(jobs_[index].error)});
  }
  batch_.clear();
  jobs_.clear();
  return results;
}

bool SyncQueue::is_late() const { return has_batch() && netcore::now() - batch_waiting_since_ > longest_loss; }

void SyncQueue::run(const std::string& dir, std::vector<Job>& jobs) {
  platform::run_in_parallel(jobs.size(), syncs_at_once, [&jobs](std::size_t index) {
    Job& job = jobs[index];
    try {
      // An earlier batch may have renamed a draft, and then failed on the folder.
      const bool is_draft = !job.draft_path.empty() && std::filesystem::exists(job.draft_path);
      platform::sync(is_draft ? job.draft_path : job.path);
      if (is_draft) platform::rename(job.draft_path, job.path);
    } catch (const std::exception& error) {
      job.error = error.what();
    }
  });

  const auto was_renamed = [](const Job& job) { return !job.draft_path.empty() && job.error.empty(); };
  try {
    if (std::ranges::any_of(jobs, was_renamed)) platform::sync(dir);
  } catch (const std::exception& error) {
    for (Job& job : jobs) {
      if (was_renamed(job)) job.error = error.what();
    }
  }
}

}  // namespace netcore::detail
