// Files, with the promises that the standard library does not make: one call a write, privacy and locks.
#pragma once

#include <cstdint>
#include <string>

#include "netcore/types.hpp"

namespace netcore::platform {

/// A regular file, unbuffered. A call that fails throws std::system_error, with the path and the cause.
class File {
 public:
  enum class Access : std::uint8_t {
    read,
    edit,            ///< It must exist.
    create,          ///< What it held is lost.
    create_private,  ///< The same, and a new file is for its owner alone.
  };

  File(std::string path, Access access);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] std::uint64_t size() const;
  /// The first `most` bytes, or all if there are fewer.
  [[nodiscard]] Bytes read_start(std::uint64_t most) const;
  /// Once it returns, the bytes outlive the process. After a failure some of them may have been written.
  void write_at(std::uint64_t offset, ByteView bytes) const;
  void truncate(std::uint64_t size) const;
  /// Blocks until what was written would outlive a power cut.
  void sync() const;
  /// False if another File holds the lock, in any process. It ends with this File, or with its process.
  [[nodiscard]] bool try_lock() const;

 private:
  [[noreturn]] void fail(const char* verb) const;

  std::string path_;
  int handle_ = -1;
};

}  // namespace netcore::platform
