#include "record/system.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace record_test {
namespace {

Limit lower(int resource, rlim_t most) {
  rlimit before{};
  getrlimit(resource, &before);
  const rlimit limit{most, before.rlim_max};
  setrlimit(resource, &limit);
  return Limit{[resource, before] { setrlimit(resource, &before); }};
}

}  // namespace

Limit full_disk(std::uintmax_t size) {
  std::signal(SIGXFSZ, SIG_IGN);
  return lower(RLIMIT_FSIZE, size);
}

Limit open_file_limit(unsigned files) { return lower(RLIMIT_NOFILE, files); }

std::uint64_t file_number(const std::filesystem::path& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return status.st_ino;
}

std::ptrdiff_t count_threads() { return std::distance(std::filesystem::directory_iterator{"/proc/self/task"}, {}); }

}  // namespace record_test

extern "C" int fsync(int fd) {
  if (record_test::on_sync(std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(fd)))) return 0;
  errno = EIO;
  return -1;
}
