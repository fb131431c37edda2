// A server's replays, which it also resumes its rooms from.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "netcore/server_options.hpp"
#include "record/folder_scan.hpp"
#include "record/replay_encoder.hpp"
#include "record/replay_file.hpp"
#include "wire/bits.hpp"

namespace netcore::detail {

class JournalFolder;
struct JournalFile;

// One room's. It never throws: a failure becomes a warning of its store. Destroying it leaves it open to be resumed.
class Journal {
 public:
  Journal(std::shared_ptr<JournalFolder> folder, ReplayHeader header, const Simulation* first_world);
  // Goes on after the last whole record. `corrected` is the world there, if the frames do not lead to it.
  Journal(std::shared_ptr<JournalFolder> folder, const FoundJournal& found, const ReplayFile& file,
          const Simulation* corrected);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // Reaches the kernel in one write. While the disk is full it tries again once a second, from a keyframe.
  // `world_after` is null in a relay room.
  void append(const FrameData& frame, const Simulation* world_after);
  // Written at once, as a paused room has no next frame. If that fails, it goes with the next write that works.
  void set_server_data(Bytes data);
  // The room goes on from this world, which may be at an earlier tick.
  void restart(const Simulation& world);
  // The room has closed for good, and will not be resumed.
  void finish();

  // Whether a restart of the server would resume the room as it is now.
  [[nodiscard]] bool is_healthy() const;

 private:
  // The file that is being written. The next starts when it has grown too large.
  struct Output {
    std::shared_ptr<JournalFile> file;
    ReplayEncoder encoder;
    std::uint64_t opening_size = 0;  // of its header and first world
  };

  [[nodiscard]] Output new_output() const;
  template <class Work>
  void catch_failure(Work work);
  void record(const FrameData& frame, const Simulation& world);
  void record_relayed(const FrameData& frame);
  [[nodiscard]] bool has_lost_its_file() const;
  [[nodiscard]] bool is_worth_rotating() const;
  void rotate_if_full(const Simulation& world);
  void rotate(const Simulation& world);
  void write_within_limit();
  void write(Output& output);
  void back_off(const std::string& why);
  void set_failing(bool failing);

  std::shared_ptr<JournalFolder> folder_;
  ReplayHeader header_;
  Output output_;
  std::int64_t ticks_until_retry_ = 0;
  bool write_failed_ = false;  // the last time
  bool warned_ = false;
  bool failing_ = false;  // as the folder has counted it
  bool finished_ = false;
};

struct RecoveredRoom {
  RoomInfo info;
  Bytes server_data;                  // as its journal was last given it
  std::unique_ptr<Simulation> world;  // at the last whole record; null for a relay room
  BitWriter frames;                   // of a relay room: all from tick 1, by `write_frame`
  std::unique_ptr<Journal> journal;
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
  std::unique_ptr<Journal> create(const RoomInfo& room, Bytes server_data, const Simulation* first_world);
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
