// Seat tokens that outlive a connection, and the demo itself. docs/start/demo.md has the file's format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/file.hpp"

namespace walk {

/// Who sits where. A demo takes only the seats that were saved under the same description.
struct SeatOwner {
  std::string server;
  std::string room;
  std::vector<std::string> names;
};

/// While it exists its file is locked, so that no other demo takes these seats. Trouble with the file is logged, and
/// the tokens then last only as long as this object.
class SavedSeats {
 public:
  /// Takes the file in `folder` that an earlier demo left for this owner, or else a new one. With no folder, none.
  SavedSeats(const std::filesystem::path& folder, const SeatOwner& owner);

  [[nodiscard]] const std::vector<std::string>& tokens() const { return tokens_; }
  [[nodiscard]] bool has_file() const { return lock_.has_value(); }
  /// No tokens means that the seats were given up. Seats in a game that `migrates` are offered to any server from then
  /// on, which learns nothing from that, as a token is only proved.
  void save(std::vector<std::string> tokens, bool migrates = false);

 private:
  void take_file(const std::filesystem::path& folder);

  std::vector<std::string> heading_;
  std::vector<std::string> migrating_heading_;
  bool migrates_ = false;
  std::filesystem::path file_;
  std::optional<netcore::cli::FileLock> lock_;
  std::vector<std::string> tokens_;
};

}  // namespace walk
