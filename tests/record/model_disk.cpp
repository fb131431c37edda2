#include "model_disk.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <fstream>

#include "platform/file.hpp"
#include "record/system.hpp"

namespace record_test {
namespace {

namespace fs = std::filesystem;
using netcore::platform::File;

std::atomic<ModelDisk*> current_disk = nullptr;

std::ptrdiff_t count_threads_at_rest() {
  SCOPED_TRACE("");  // On Windows, the first one makes GoogleTest start a thread of its own.
  return count_threads();
}

std::string content_of(const std::string& path) {
  const File file{path, File::Access::read};
  std::string content(file.size(), '\0');
  content.resize(file.read_at(0, std::as_writable_bytes(std::span{content})).size());
  return content;
}

// The file has any length from its old one to its new, and each sector is old or new.
std::string partly_written(std::string old, const std::string& now, netcore::Dice& dice) {
  if (now.size() > old.size()) {
    old.resize(static_cast<std::size_t>(dice.between(static_cast<int>(old.size()), static_cast<int>(now.size()))));
  }
  for (std::size_t start = 0; start < std::min(old.size(), now.size()); start += 512) {
    const std::size_t size = std::min({std::size_t{512}, old.size() - start, now.size() - start});
    if (dice.between(0, 1) == 1) old.replace(start, size, now, start, size);
  }
  return old;
}

}  // namespace

ModelDisk::ModelDisk(const std::string& root) : root_{fs::canonical(root)}, threads_at_rest_{count_threads_at_rest()} {
  sync(root_);
  for (const auto& entry : fs::recursive_directory_iterator{root_}) sync(entry.path());
  syncs_on_test_thread_ = 0;
  current_disk = this;
}

ModelDisk::~ModelDisk() {
  release();
  current_disk = nullptr;
}

void ModelDisk::hold() {
  const std::scoped_lock lock{mutex_};
  held_ = true;
}

void ModelDisk::release() {
  {
    const std::scoped_lock lock{mutex_};
    held_ = false;
  }
  released_.notify_all();
  while (count_threads() > threads_at_rest_) std::this_thread::sleep_for(std::chrono::microseconds{50});
}

void ModelDisk::fail_syncs(bool fail) {
  const std::scoped_lock lock{mutex_};
  failing_ = fail;
}

bool ModelDisk::sync(const fs::path& path) {
  if (!path.string().starts_with(root_.string())) return true;
  std::unique_lock lock{mutex_};
  Node& node = nodes_.at(track(path));
  // A sync promises only what was there when it began.
  Names names = node.is_folder ? names_in(path) : Names{};
  std::string bytes = node.is_folder ? "" : content_of(node.pin);

  if (std::this_thread::get_id() == test_thread_) {
    ++syncs_on_test_thread_;
  } else {
    released_.wait(lock, [this] { return !held_; });
  }
  if (failing_) return false;
  node.synced_names = std::move(names);
  node.synced_bytes = std::move(bytes);
  return true;
}

void ModelDisk::cut_power(const std::string& into, netcore::Dice* dice) {
  const std::scoped_lock lock{mutex_};
  restore(track(root_), root_, into, dice);
}

ModelDisk::Inode ModelDisk::track(const fs::path& path) {
  const Inode inode = file_number(path);
  if (!nodes_.contains(inode)) {
    const Node& node = nodes_[inode] = {pins_.file(std::to_string(inode)), fs::is_directory(path)};
    if (!node.is_folder) fs::create_hard_link(path, node.pin);
  }
  return inode;
}

ModelDisk::Names ModelDisk::names_in(const fs::path& folder) {
  Names names;
  for (const auto& entry : fs::directory_iterator{folder})
    names[entry.path().filename().string()] = track(entry.path());
  return names;
}

void ModelDisk::restore(Inode folder, const fs::path& from, const fs::path& into, netcore::Dice* dice) {
  fs::create_directories(into);
  const Names names = dice && dice->between(0, 1) == 1 ? names_in(from) : nodes_.at(folder).synced_names;
  for (const auto& [name, inode] : names) {
    const Node& node = nodes_.at(inode);
    if (node.is_folder) {
      restore(inode, from / name, into / name, dice);
    } else {
      std::ofstream{into / name, std::ios::binary}
          << (dice ? partly_written(node.synced_bytes, content_of(node.pin), *dice) : node.synced_bytes);
    }
  }
}

// No test here needs the real disk to hold anything, so a sync outside the model costs nothing.
bool on_sync(const fs::path& path) {
  ModelDisk* disk = current_disk;
  return disk == nullptr || disk->sync(path);
}

}  // namespace record_test
