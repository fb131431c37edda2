// A server's data folder: its key, and the journals that it resumes its rooms from.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "netcore/server_options.hpp"
#include "record/journal.hpp"

namespace netcore::detail {

struct RecoveredRoom {
  RoomInfo info;
  Bytes server_data;                  // as its journal was last given it
  std::unique_ptr<Simulation> world;  // at the last whole record; null for a relay room
  std::unique_ptr<Journal> journal;
  Outbox outbox;
  // Of a relay room: reads its frames from the file, from tick 1. Throws ReplayError.
  std::function<void(const std::function<void(const FrameData&)>&)> for_each_frame;
};

class JournalStore {
 public:
  struct Stats {
    std::uint64_t write_failures = 0;  // since the start
    int failing_journals = 0;          // now
  };

  // Makes the folder and locks it. Throws std::runtime_error if that fails, or if another server has it.
  JournalStore(const std::string& dir, const Limits& limits);
  JournalStore(const JournalStore&) = delete;
  JournalStore& operator=(const JournalStore&) = delete;
  // Waits for the disk, and unlocks the folder.
  ~JournalStore();

  // The folder's key, which `make` makes the first time. Throws std::runtime_error if its file is damaged, or is
  // missing beside open journals.
  SecretKey key(const std::function<SecretKey()>& make);

  // `server_data` can be read by anyone who is given the replay. `first_world` is null in a relay room.
  std::unique_ptr<Journal> create(const RoomInfo& room, Bytes server_data, const Simulation* first_world,
                                  const Outbox* unread = nullptr);
  // The lobby's rooms that never finished, oldest first, each once. `rules` is null for a relay lobby. A journal that
  // is damaged, or of other rules, is left as it is, with a warning.
  std::vector<RecoveredRoom> recover(std::string_view lobby, const Rules* rules);

  // The full names of the rooms with an open journal that no lobby has recovered.
  [[nodiscard]] std::vector<std::string> unclaimed() const;

  // To be called on every update of the server: it starts the syncs, and never waits for one.
  void update(Time now);
  // Blocks until the disk has all that was written.
  void flush();
  [[nodiscard]] Stats stats() const;
  std::vector<std::string> take_warnings();
  // The paths of the replays that `Limits::disk` has removed.
  std::vector<std::string> take_removed();

 private:
  RecoveredRoom resume(const FoundJournal& found, const Rules* rules);

  std::shared_ptr<JournalFolder> folder_;
  std::vector<FoundJournal> unclaimed_;  // newest first
};

}  // namespace netcore::detail
