#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <utility>

#include "frame_sync/frame_codec.hpp"
#include "record/journal.hpp"
#include "record/journal_folder.hpp"
#include "record/key_file.hpp"
#include "record/playback.hpp"

namespace netcore::detail {
namespace {

using platform::File;

File lock_folder(const std::filesystem::path& dir) {
  std::error_code error;
  std::filesystem::create_directories(dir, error);
  if (error) throw std::runtime_error{"cannot make the data folder " + dir.string() + ": " + error.message()};
  File lock{(dir / "lock").string(), File::Access::create_private};
  if (!lock.try_lock()) throw std::runtime_error{"the data folder " + dir.string() + " is in use by another server"};
  return lock;
}

void read_relayed(const ReplayFile& file, const std::function<void(const FrameData&)>& visit) {
  const Stretch& only = file.stretches().front();
  if (file.stretches().size() > 1 || only.keyframe) {
    throw std::runtime_error{"it is not as a relay room writes it"};
  }
  FrameData frame;
  std::size_t offset = only.frames_offset;
  for (Tick tick; tick < only.last; tick = tick + 1) {
    const FileRecord record = file.next_frame(offset);
    file.decode(record, frame);
    visit(frame);
    offset = record.end;
  }
}

}  // namespace

JournalStore::JournalStore(const std::string& dir, const Limits& limits)
    : lock_{lock_folder(dir)}, folder_{std::make_shared<JournalFolder>(dir, limits)} {}

SecretKey JournalStore::key(const std::function<SecretKey()>& make) {
  return load_or_make_key(folder_->dir() / "server.key", make);
}

std::unique_ptr<Journal> JournalStore::create(const RoomInfo& room, Bytes server_data, const Simulation* first_world) {
  return std::make_unique<Journal>(folder_, ReplayHeader{room, std::move(server_data)}, first_world);
}

std::vector<RecoveredRoom> JournalStore::recover(std::string_view lobby, const Rules* rules) {
  const std::string prefix = std::string{lobby} + '/';
  std::vector<RecoveredRoom> rooms;
  std::set<std::string> resumed;
  for (const std::string& path : folder_->found_open()) {
    auto [seen, is_unread] = rooms_seen_.try_emplace(path);
    if (!is_unread && !(seen->second && seen->second->starts_with(prefix))) continue;
    seen->second.reset();
    try {
      const auto file = std::make_shared<const ReplayFile>(path);
      const std::string& name = file->room().name;
      if (!name.starts_with(prefix)) {
        seen->second = name;
      } else if (resumed.contains(name)) {
        folder_->close(path, File{path, File::Access::edit});  // the server died before it could
      } else {
        rooms.push_back(resume(path, file, rules));
        resumed.insert(name);
      }
    } catch (const std::exception& error) {
      const std::string cause = error.what();
      folder_->warn("a journal was not resumed, and is left as it is: " +
                    (cause.find(path) == std::string::npos ? path + ": " + cause : cause));
    }
  }
  std::reverse(rooms.begin(), rooms.end());
  return rooms;
}

RecoveredRoom JournalStore::resume(const std::string& path, const std::shared_ptr<const ReplayFile>& shared,
                                   const Rules* rules) {
  const ReplayFile& file = *shared;
  if (file.room().relay != (rules == nullptr)) {
    throw std::runtime_error{rules ? "it is a relay room's, and its lobby now runs a game"
                                   : "its room ran a game, and its lobby is now a relay"};
  }

  RecoveredRoom room{file.room(), file.server_data()};
  std::optional<Divergence> divergence;
  if (rules) {
    file.expect_game(*rules);
    const Stretch& last = file.stretches().back();
    room.world = file.load(*rules, last.keyframe);
    divergence = play_against_records(*rules, file, last.frames_offset, *room.world).divergence;
  } else {
    room.for_each_frame = [shared](const auto& visit) { read_relayed(*shared, visit); };
    room.for_each_frame([&](const FrameData& frame) { write_frame(room.frames, frame); });
  }

  if (divergence) {
    folder_->warn(path + " plays differently from tick " + std::to_string(divergence->tick.value) +
                  " than it did, so its rules have changed or are not deterministic; its room resumes all the same");
  }
  if (file.info().cut_at) {
    folder_->warn(path + " was cut off at offset " + std::to_string(*file.info().cut_at) +
                  "; its room resumes from tick " + std::to_string(file.info().last_tick.value));
  }
  room.journal = std::make_unique<Journal>(folder_, path, file, divergence ? room.world.get() : nullptr);
  return room;
}

std::vector<std::string> JournalStore::unclaimed() const {
  std::set<std::string> names;
  for (const auto& [path, room] : rooms_seen_) {
    if (room) names.insert(*room);
  }
  return {names.begin(), names.end()};
}

void JournalStore::update(Time /*now*/) { folder_->make_room(0); }

JournalStore::Stats JournalStore::stats() const {
  const auto failing = std::ranges::count_if(folder_->journals, std::not_fn(&Journal::is_healthy));
  return {folder_->write_failures, static_cast<int>(failing)};
}

std::vector<std::string> JournalStore::take_removed() { return folder_->take_removed(); }

std::vector<std::string> JournalStore::take_warnings() { return folder_->take_warnings(); }

}  // namespace netcore::detail
