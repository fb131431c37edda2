#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "platform/file.hpp"

namespace netcore::detail {

inline constexpr std::string_view draft_suffix = ".new";

// One file of a room's journal. Its JournalFolder writes it, and shares it with the SyncQueue.
struct JournalFile {
  // A new file has a draft's name until it has been synced, so a power cut never leaves a replay that cannot be opened.
  enum class Stage : std::uint8_t { absent, draft, named };

  [[nodiscard]] std::string draft_path() const { return path + std::string{draft_suffix}; }

  std::string path;
  Stage stage = Stage::absent;
  std::uint64_t size = 0;
  std::optional<platform::File> handle;  // none if the folder has too many open
  // The room's file before this one. It is closed once this one is named, so there is always one to resume from.
  std::shared_ptr<JournalFile> previous;
  bool renamed_by_operator = false;  // and so never removed
  bool retired = false;              // no more frames will come
  bool closed = false;               // marked as never to be resumed
  bool queued = false;               // for the next sync
  bool sync_failed = false;          // the last time
  bool ever_failed_sync = false;
};

}  // namespace netcore::detail
