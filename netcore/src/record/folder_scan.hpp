// How journals are named, and what a server finds in its data folder when it starts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace netcore::detail {

// NUMBER-ROOM.replay. No file without such a number and extension is ever read or removed.
std::string journal_name(std::uint64_t number, std::string_view room);

struct FoundJournal {
  std::string path;
  std::string room;
  std::uint64_t size = 0;
  bool renamed = false;  // it does not have the name that the server gave it
};

struct FolderScan {
  std::uint64_t last_number = 0;
  std::vector<FoundJournal> open;    // newest first
  std::vector<FoundJournal> closed;  // oldest first
  std::vector<std::string> errors;   // one for each journal whose header cannot be read
};

// Also settles the drafts that a crash has left: one that plays gets its name, and one that never held a world goes.
// The folder must be locked. Throws std::runtime_error.
FolderScan scan_folder(const std::string& dir);

}  // namespace netcore::detail
