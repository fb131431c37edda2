// Turns a match into the bytes of a replay, and holds them until they are written.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "netcore/detail/simulation.hpp"
#include "record/format.hpp"
#include "record/outbox.hpp"
#include "record/outcome.hpp"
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
  // Adds a checkpoint too, once a minute. If the frame is not the next in order, the world is added instead.
  void add_frame(const FrameData& frame, const Simulation& world_after, const Outbox* outbox = nullptr);
  void add_restart(const Simulation& world, const Outbox* outbox = nullptr);
  void add_checkpoint(const Simulation& world) { add_keyframe(RecordKind::checkpoint, world); }
  // Goes out with the next flush, unless it is replaced before.
  void set_server_data(Bytes data) { server_data_ = std::move(data); }

  // Calls `write` once, with an offset in the file and all that is pending. If that throws, all is still pending.
  void flush(const std::function<void(std::uint64_t, ByteView)>& write);
  // Forgets what is pending, except the header and the server's data. The next frame becomes a restart.
  void discard();

  [[nodiscard]] std::uint64_t written() const { return written_; }
  [[nodiscard]] ByteView pending() const { return pending_; }

 private:
  void add_keyframe(RecordKind kind, const Simulation& world);
  void add_extended(RecordKind kind, ByteView outbox_changes, ByteView rest);

  std::int64_t keyframe_period_;
  std::uint64_t written_ = 0;
  std::size_t header_size_ = 0;
  std::optional<Tick> tick_;
  Tick last_keyframe_;
  Bytes pending_;
  std::optional<Bytes> server_data_;
  std::optional<OutcomeWriter> outcomes_;  // only in a game with an Engine
  BitWriter bits_;
};

}  // namespace netcore::detail
