#include "record/journal_store.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <utility>

#include "record/journal_folder.hpp"
#include "record/key_file.hpp"
#include "record/playback.hpp"

namespace netcore::detail {
namespace {

// Or a second power cut could bring the old end back, behind the records that have replaced it.
void drop_cut_end(const std::string& path, std::uint64_t size) {
  const platform::File file{path, platform::File::Access::edit};
  file.truncate(size);
  file.sync();
}

}  // namespace

JournalStore::JournalStore(const std::string& dir, const Limits& limits)
    : folder_{std::make_shared<JournalFolder>(dir, limits)}, unclaimed_{folder_->found_open()} {}

JournalStore::~JournalStore() {
  flush();
  folder_->unlock();
}

SecretKey JournalStore::key(const std::function<SecretKey()>& make) {
  const std::string path = (std::filesystem::path{folder_->dir()} / "server.key").string();
  // A link to a volume that is not mounted is no reason for a new key.
  if (std::filesystem::exists(std::filesystem::symlink_status(path))) {
    const SecretKey key = read_key_file(path);
    platform::sync(path);  // it may have been copied here a moment ago
    return key;
  }
  if (!folder_->found_open().empty()) {
    throw std::runtime_error{path + " is missing, and a new key would void every seat in " +
                             folder_->found_open().front().path +
                             "; restore the key, or give up the open matches by moving their journals elsewhere"};
  }
  const SecretKey key = make();
  write_key_file(path, key);
  return key;
}

std::unique_ptr<Journal> JournalStore::create(const RoomInfo& room, Bytes server_data, const Simulation* first_world,
                                              const Outbox* unread) {
  return std::make_unique<Journal>(folder_, ReplayHeader{room, std::move(server_data)}, first_world, unread);
}

std::vector<RecoveredRoom> JournalStore::recover(std::string_view lobby, const Rules* rules) {
  const auto is_in_lobby = [prefix = std::string{lobby} + '/'](const FoundJournal& found) {
    return found.room.starts_with(prefix);
  };
  std::vector<RecoveredRoom> rooms;
  std::set<std::string> resumed;
  for (const FoundJournal& found : unclaimed_) {
    if (!is_in_lobby(found)) continue;
    try {
      if (resumed.contains(found.room)) {
        folder_->close(JournalFolder::existing_file(found));  // the server died before it could
      } else {
        rooms.push_back(resume(found, rules));
        resumed.insert(found.room);
      }
    } catch (const std::exception& error) {
      const std::string cause = error.what();
      folder_->warn("a journal was not resumed, and is left as it is: " +
                    (cause.find(found.path) == std::string::npos ? found.path + ": " + cause : cause));
    }
  }
  std::erase_if(unclaimed_, is_in_lobby);
  std::reverse(rooms.begin(), rooms.end());
  return rooms;
}

RecoveredRoom JournalStore::resume(const FoundJournal& found, const Rules* rules) {
  const std::string& path = found.path;
  const ReplayFile file{path};
  if (file.room().relay != (rules == nullptr)) {
    throw std::runtime_error{rules ? "it is a relay room's, and its lobby now runs a game"
                                   : "its room ran a game, and its lobby is now a relay"};
  }

  RecoveredRoom room{file.room(), file.server_data()};
  std::optional<Divergence> divergence;
  if (rules) {
    file.expect_game(*rules);
    const Segment& last = file.segments().back();
    room.world = file.load(*rules, last.keyframe_offset);
    divergence = play_against_records(*rules, file, last.frames_offset, *room.world).divergence;
    room.outbox = file.load_outbox();
  } else {
    if (file.info().keyframes > 0) throw std::runtime_error{"it has a keyframe, which no relay room writes"};
    // It opens the file again, so that a thousand rooms do not hold one each meanwhile.
    room.for_each_frame = [path](const auto& visit) { ReplayFile{path}.for_each_frame(visit); };
  }

  if (divergence) {
    folder_->warn(path + " plays differently from tick " + std::to_string(divergence->tick.value) +
                  " than it did, so its rules have changed or are not deterministic; its room resumes all the same");
  }
  if (file.info().cut_at) {
    drop_cut_end(path, *file.info().cut_at);
    folder_->warn(path + " was cut off at offset " + std::to_string(*file.info().cut_at) +
                  "; its room resumes from tick " + std::to_string(file.info().last_tick.value));
  }
  // An outcome is written against the world before it, so the encoder must be shown that.
  const bool restarts = divergence || (rules && rules->traits().engine);
  room.journal = std::make_unique<Journal>(folder_, found, file, restarts ? room.world.get() : nullptr);
  return room;
}

std::vector<std::string> JournalStore::unclaimed() const {
  std::set<std::string> names;
  for (const FoundJournal& found : unclaimed_) names.insert(found.room);
  return {names.begin(), names.end()};
}

void JournalStore::update(Time now) { folder_->update(now); }
void JournalStore::flush() { folder_->flush(); }

JournalStore::Stats JournalStore::stats() const { return {folder_->failures(), folder_->failing()}; }
std::vector<std::string> JournalStore::take_warnings() { return folder_->take_warnings(); }
std::vector<std::string> JournalStore::take_removed() { return folder_->retention().take_removed(); }

}  // namespace netcore::detail
