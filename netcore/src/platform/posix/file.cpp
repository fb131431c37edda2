#include "platform/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

namespace netcore::platform {
namespace {

[[noreturn]] void throw_error(const char* verb, const std::string& path) {
  const int cause = errno;
  throw std::system_error{cause, std::generic_category(), std::string{"cannot "} + verb + " " + path};
}

int flags_for(File::Access access) {
  switch (access) {
    case File::Access::read: return O_RDONLY;
    case File::Access::edit: return O_RDWR;
    case File::Access::create: return O_RDWR | O_CREAT | O_EXCL;
    default: return O_RDWR | O_CREAT | O_TRUNC;
  }
}

}  // namespace

struct File::Handle {
  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (file >= 0) close(file);
  }

  int file = -1;
};

File::File(std::string path, Access access, Readers readers)
    : path_{std::move(path)}, handle_{std::make_unique<Handle>()} {
  const mode_t mode = readers == Readers::owner ? 0600 : 0666;
  // Without O_NONBLOCK, a path that names a pipe would block for ever.
  handle_->file = open(path_.c_str(), flags_for(access) | O_CLOEXEC | O_NONBLOCK, mode);
  if (handle_->file < 0) throw_error("open", path_);
}

File::File(File&& other) noexcept = default;
File& File::operator=(File&& other) noexcept = default;
File::~File() = default;

std::uint64_t File::size() const {
  struct stat status {};
  if (fstat(handle_->file, &status) != 0) throw_error("read", path_);
  if (!S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    throw_error("read", path_);
  }
  return static_cast<std::uint64_t>(status.st_size);
}

ByteView File::read_at(std::uint64_t offset, std::span<std::byte> buffer) const {
  std::size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t count = pread(handle_->file, &buffer[done], buffer.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) throw_error("read", path_);
    if (count == 0) break;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return buffer.first(done);
}

void File::write_at(std::uint64_t offset, ByteView bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(handle_->file, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) throw_error("write", path_);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
}

void File::truncate(std::uint64_t size) const {
  if (ftruncate(handle_->file, static_cast<off_t>(size)) != 0) throw_error("shorten", path_);
}

void File::sync() const {
#ifdef __APPLE__
  if (fcntl(handle_->file, F_FULLFSYNC) == 0) return;  // Here fsync stops at the drive's own cache.
#endif
  // EINVAL means that there is nothing to sync, as on a device.
  if (fsync(handle_->file) != 0 && errno != EINVAL) throw_error("sync", path_);
}

bool File::try_lock() {
  if (flock(handle_->file, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) throw_error("lock", path_);
  return false;
}

bool File::is_at_its_path() const {
  struct stat opened {};
  struct stat named {};
  return fstat(handle_->file, &opened) == 0 && stat(path_.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

void sync(const std::string& path) { File{path, File::Access::read}.sync(); }

bool is_network_share(const std::string& /*path*/) { return false; }

void rename(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) throw_error("rename", from);
}

std::uint64_t open_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

}  // namespace netcore::platform
