// A replay, checked and indexed. It needs no game until a world is asked for.
#pragma once

#include <functional>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "record/outbox.hpp"
#include "record/record_reader.hpp"
#include "wire/room_info.hpp"

namespace netcore::detail {

// The first record.
struct ReplayHeader {
  RoomInfo room;
  Bytes server_data;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(room, server_data);
  }
};

// All that can be known of a file without reading past its header.
struct ReplayStart {
  FileState state = FileState::recording;
  ReplayHeader header;
  std::size_t end = 0;
};

// Throws ReplayError.
ReplayStart read_replay_start(const ReplaySource& source);

// A keyframe, and the frames that follow it.
struct Segment {
  Tick first;
  Tick last;
  std::optional<std::size_t> keyframe_offset;  // none for a relay room's first world, which any machine can make
  std::size_t frames_offset = 0;
};

// Runs `work` on the record at `offset`, and turns what it throws into a ReplayError. A checksum does not prove that
// a record makes sense, so an exception from the rules counts as damage too.
template <class Work>
decltype(auto) with_replay_errors(const ReplaySource& source, std::size_t offset, Work work) {
  try {
    return work();
  } catch (const ReplayError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw ReplayError{ReplayError::Kind::unreadable, "there is not enough memory to read " + source.name()};
  } catch (const std::exception& error) {
    source.fail_damaged(offset, std::string{"a record cannot be played: "} + error.what());
  }
}

// All that it throws is ReplayError.
class ReplayFile {
 public:
  explicit ReplayFile(const std::string& path) : ReplayFile{ReplaySource{path}} {}
  explicit ReplayFile(ReplaySource source);
  ReplayFile(const ReplayFile&) = delete;
  ReplayFile& operator=(const ReplayFile&) = delete;

  [[nodiscard]] const ReplaySource& source() const { return source_; }
  [[nodiscard]] const RoomInfo& room() const { return start_.header.room; }
  // As it was last changed.
  [[nodiscard]] const Bytes& server_data() const { return start_.header.server_data; }
  [[nodiscard]] const ReplayInfo& info() const { return info_; }
  // In the order of their ticks, and never empty. Ticks that a later restart replaced are left out.
  [[nodiscard]] std::span<const Segment> segments() const { return segments_; }
  // Where the records after the header start, and where the last whole one ends.
  [[nodiscard]] std::size_t body_offset() const { return start_.end; }
  [[nodiscard]] std::size_t whole_size() const { return whole_size_; }

  void expect_game(const Rules& rules) const;
  [[nodiscard]] std::unique_ptr<Simulation> load(const Rules& rules, std::optional<std::size_t> keyframe_offset) const;
  // As it was at the last whole record.
  [[nodiscard]] Outbox load_outbox() const;
  // Returns the frame's outcome, if the record has that. It is valid as long as the record is.
  std::optional<BitReader> decode(const FileRecord& record, FrameData& frame) const;
  // Every frame in the file, in the order in which they were written.
  void for_each_frame(const std::function<void(const FrameData&)>& visit) const;

 private:
  struct Extended {
    ByteView outbox_changes;
    ByteView rest;
  };

  [[nodiscard]] Extended split(const FileRecord& record) const;
  void index_records();
  void index_frame_or_keyframe(const FileRecord& record);
  void index_keyframe(const FileRecord& record);
  void summarize();

  ReplaySource source_;
  ReplayStart start_;
  ReplayInfo info_;
  std::vector<Segment> segments_;
  std::vector<std::size_t> outbox_offsets_;  // of the records that change it
  std::size_t whole_size_;
};

}  // namespace netcore::detail
