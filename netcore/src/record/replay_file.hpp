// A replay in memory, checked and indexed. It needs no game until a world is asked for.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "record/format.hpp"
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

// A world, and the frames that follow it.
struct Stretch {
  Tick first;
  Tick last;
  std::optional<FileRecord> keyframe;  // none for a relay room's first world, which any machine can make
  std::size_t frames_offset = 0;
};

// All that it throws is ReplayError.
class ReplayFile {
 public:
  explicit ReplayFile(const std::string& path);
  // `name` is for errors.
  ReplayFile(Bytes content, std::string name);
  ReplayFile(const ReplayFile&) = delete;
  ReplayFile& operator=(const ReplayFile&) = delete;

  [[nodiscard]] const RoomInfo& room() const { return header_.room; }
  // As it was last changed.
  [[nodiscard]] const Bytes& server_data() const { return header_.server_data; }
  [[nodiscard]] const ReplayInfo& info() const { return info_; }
  // In the order of their ticks, and never empty. What a later restart went back over is left out.
  [[nodiscard]] std::span<const Stretch> stretches() const { return stretches_; }
  // Where the records after the header start, and where the last whole one ends.
  [[nodiscard]] std::size_t body_offset() const { return body_offset_; }
  [[nodiscard]] std::size_t whole_size() const { return whole_size_; }
  [[nodiscard]] FileRecord record_at(std::size_t offset) const { return parser().read(offset).value(); }
  // The first from `offset` on, which must lie in a stretch that has one left.
  [[nodiscard]] FileRecord next_frame(std::size_t offset) const;

  void expect_game(const Rules& rules) const;
  [[nodiscard]] std::unique_ptr<Simulation> load(const Rules& rules, const std::optional<FileRecord>& keyframe) const;
  void decode(const FileRecord& record, FrameData& frame) const;

  // A checksum proves nothing about who wrote a record, so whatever it makes the rules throw is put down to it.
  template <class Work>
  decltype(auto) blaming(std::size_t offset, Work work) const {
    try {
      return work();
    } catch (const ReplayError&) {
      throw;
    } catch (const std::exception& error) {
      parser().fail_damaged(offset, std::string{"a record cannot be played: "} + error.what());
    }
  }

 private:
  [[nodiscard]] FileParser parser() const { return {content_, name_}; }
  void read_header();
  void index_records();
  void index_play(const FileRecord& record);
  void index_keyframe(const FileRecord& record);
  void summarize();

  Bytes content_;
  std::string name_;
  ReplayHeader header_;
  ReplayInfo info_;
  std::vector<Stretch> stretches_;
  std::size_t body_offset_ = 0;
  std::size_t whole_size_ = 0;
};

}  // namespace netcore::detail
