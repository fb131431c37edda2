// Reading and locking the small files that programs keep. netcore/save_file.hpp writes them.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace netcore::cli {

/// All its bytes. Throws std::invalid_argument, with the cause but not the path, if it cannot be read or is too large.
std::string read_file(const std::filesystem::path& path, std::size_t max_size);

/// Keeps other processes from something. It ends with this object, or with its process.
class FileLock {
 public:
  /// Makes the file if need be. None if another holds it. Throws std::system_error.
  static std::optional<FileLock> try_take(const std::filesystem::path& path);

 private:
  using Handle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  explicit FileLock(Handle file) : file_{std::move(file)} {}

  Handle file_;
};

}  // namespace netcore::cli
