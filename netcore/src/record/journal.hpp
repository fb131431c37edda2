// A room's replay, as its server writes it and resumes it after a crash.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "frame_sync/frame_log.hpp"
#include "record/folder_scan.hpp"
#include "record/replay_encoder.hpp"
#include "record/replay_file.hpp"

namespace netcore::detail {

class JournalFolder;
struct JournalFile;

// It never throws: a failure becomes a warning of its store. Destroying it leaves it open to be resumed.
class Journal {
 public:
  Journal(std::shared_ptr<JournalFolder> folder, ReplayHeader header, const Simulation* first_world,
          const Outbox* unread);
  // Goes on after the last whole record. `corrected` is the world there, if the frames do not lead to it.
  Journal(std::shared_ptr<JournalFolder> folder, const FoundJournal& found, const ReplayFile& file,
          const Simulation* corrected);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // From now on its changes go with each frame, and all of it with each restart. It must outlive the journal.
  void keep(const Outbox& outbox) { outbox_ = &outbox; }
  // Reaches the kernel in one write. While the disk is full it tries again once a second, from a keyframe.
  // `world_after` is null in a relay room.
  void append(const FrameData& frame, const Simulation* world_after);
  // For a relay room that arrives with its frames.
  void append_all(const FrameLog& log);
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
  const Outbox* outbox_ = nullptr;
  std::int64_t ticks_until_retry_ = 0;
  bool write_failed_ = false;  // the last time
  bool warned_ = false;
  bool failing_ = false;  // as the folder has counted it
  bool finished_ = false;
};

}  // namespace netcore::detail
