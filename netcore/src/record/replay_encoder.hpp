// Turns a match into the bytes of a replay, and holds them until they are written.
#pragma once

#include <cstdint>

#include "platform/file.hpp"
#include "record/format.hpp"
#include "wire/bits.hpp"
#include "wire/room_info.hpp"

namespace netcore::detail {

class ReplayFile;

// Adding a world throws std::runtime_error if it is too large to be loaded again.
class ReplayEncoder {
 public:
  // For a new file, which starts with its header.
  ReplayEncoder(FileState state, const RoomInfo& room, ByteView server_data = {});
  // To go on after a file's last whole record.
  explicit ReplayEncoder(const ReplayFile& file);

  void add_frame(const FrameData& frame);
  // Adds a checkpoint too, once a minute. If the frame does not follow on the last, the world goes in its place.
  void add_frame(const FrameData& frame, const Simulation& world_after);
  void add_restart(const Simulation& world) { add_keyframe(RecordKind::restart, world); }
  void add_checkpoint(const Simulation& world) { add_keyframe(RecordKind::checkpoint, world); }
  void add_server_data(ByteView data);

  // One write. After a failure all is still pending, and the file may end in a part of it.
  void write_to(const platform::File& file);
  // Forgets what is pending, but for the header and the server's data. The next frame will not follow on the last.
  void discard();

  [[nodiscard]] std::uint64_t written() const { return written_; }
  [[nodiscard]] ByteView pending() const { return pending_; }

 private:
  void add_keyframe(RecordKind kind, const Simulation& world);

  std::int64_t keyframe_period_;
  std::uint64_t written_ = 0;
  std::size_t header_size_ = 0;
  std::optional<Tick> tick_;
  Tick last_keyframe_;
  Bytes pending_;
  std::optional<Bytes> pending_server_data_;
  BitWriter bits_;
};

}  // namespace netcore::detail
