// Files, with what the standard library lacks: unbuffered writes, syncing, privacy and locks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "netcore/types.hpp"

namespace netcore::platform {

enum class Readers : std::uint8_t {
  owner,
  anyone,  // as the file that it replaces allowed, or else as the user's defaults do
};

// `netcore::save_file`, for any readers.
void save_file(const std::string& path, ByteView content, Readers readers);

// A call that fails throws std::system_error, with the path and the cause. One thread may sync while another writes.
class File {
 public:
  enum class Access : std::uint8_t {
    read,       // also opens a folder, to lock it
    edit,       // it must exist
    create,     // it must not exist
    overwrite,  // what it held is lost
  };

  // `readers` applies if the file is new.
  File(std::string path, Access access, Readers readers = Readers::owner);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  // Fails for anything but a regular file.
  [[nodiscard]] std::uint64_t size() const;
  // Returns the part of `buffer` that was filled, which is shorter only at the end of the file.
  [[nodiscard]] ByteView read_at(std::uint64_t offset, std::span<std::byte> buffer) const;
  // Once it returns, the bytes outlive the process. After a failure some of them may have been written.
  void write_at(std::uint64_t offset, ByteView bytes) const;
  void truncate(std::uint64_t size) const;
  // Blocks until the content, however it was written, would outlive a power cut. Not for `Access::read`.
  void sync() const;
  // False if another File holds the lock, in any process. It ends with this File, or with its process.
  [[nodiscard]] bool try_lock();
  // False once it has been moved, removed or replaced.
  [[nodiscard]] bool is_at_its_path() const;

 private:
  struct Handle;

  std::string path_;
  std::unique_ptr<Handle> handle_;
};

// Blocks until a file, or the names in a folder, would outlive a power cut.
void sync(const std::string& path);

// Whether it is \\server\share on Windows, which MinGW's std::filesystem would move to the current drive.
bool is_network_share(const std::string& path);

inline std::filesystem::path absolute_path(const std::string& path) {
  return is_network_share(path) ? std::filesystem::path{path} : std::filesystem::absolute(path);
}

// Replaces `to` in one step.
void rename(const std::string& from, const std::string& to);

// How many files and sockets the process may have open.
std::uint64_t open_file_limit();

}  // namespace netcore::platform
