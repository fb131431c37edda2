#pragma once

#include <string>

#include "platform/file.hpp"

namespace netcore::detail {

// Keeps a second server out of a data folder. The folder itself is locked, as a lock file can be deleted. A file in
// it is locked too, as only a file's lock reaches the other machines of a network file system.
class FolderLock {
 public:
  // Makes the folder if need be. Throws std::runtime_error if that fails, or if another server has it.
  explicit FolderLock(const std::string& dir);

  // False once the folder has been moved or removed. Its path may then be another server's.
  [[nodiscard]] bool holds_its_path() const { return folder_.is_at_its_path(); }

 private:
  platform::File folder_;
  platform::File file_;
};

}  // namespace netcore::detail
