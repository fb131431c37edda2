#include "platform/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace netcore::platform {
namespace {

int flags_for(File::Access access) {
  switch (access) {
    case File::Access::read: return O_RDONLY;
    case File::Access::edit: return O_RDWR;
    case File::Access::create: return O_RDWR | O_CREAT | O_EXCL;
    default: return O_RDWR | O_CREAT | O_TRUNC;
  }
}

}  // namespace

File::File(std::string path, Access access, Readers readers) : path_{std::move(path)} {
  const mode_t mode = readers == Readers::owner ? 0600 : 0666;
  // Without O_NONBLOCK, a path that names a pipe would block for ever.
  handle_ = open(path_.c_str(), flags_for(access) | O_CLOEXEC | O_NONBLOCK, mode);
  if (handle_ < 0) fail("open");
}

File::File(File&& other) noexcept : path_{std::move(other.path_)}, handle_{std::exchange(other.handle_, -1)} {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(handle_, other.handle_);
  return *this;
}

File::~File() {
  if (handle_ >= 0) close(handle_);
}

std::uint64_t File::size() const {
  struct stat status {};
  if (fstat(handle_, &status) != 0) fail("read");
  if (!S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    fail("read");
  }
  return static_cast<std::uint64_t>(status.st_size);
}

ByteView File::read_at(std::uint64_t offset, std::span<std::byte> buffer) const {
  std::size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t count = pread(handle_, &buffer[done], buffer.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) fail("read");
    if (count == 0) break;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return buffer.first(done);
}

void File::write_at(std::uint64_t offset, ByteView bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(handle_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) fail("write");
    if (count > 0) done += static_cast<std::size_t>(count);
  }
}

void File::truncate(std::uint64_t size) const {
  if (ftruncate(handle_, static_cast<off_t>(size)) != 0) fail("shorten");
}

void File::sync() const {
  // EINVAL means that there is nothing to sync, as on a device.
  if (fsync(handle_) != 0 && errno != EINVAL) fail("sync");
}

bool File::try_lock() const {
  if (flock(handle_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) fail("lock");
  return false;
}

bool File::is_at_its_path() const {
  struct stat opened {};
  struct stat named {};
  return fstat(handle_, &opened) == 0 && stat(path_.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

void File::fail(const char* verb) const {
  const int cause = errno;
  throw std::system_error{cause, std::generic_category(), std::string{"cannot "} + verb + " " + path_};
}

std::uint64_t open_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

}  // namespace netcore::platform
