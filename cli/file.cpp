#include "cli/file.hpp"

#include <sys/file.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace netcore::cli {

std::string read_file(const std::filesystem::path& path, std::size_t max_size) {
  const auto failure = [] { return std::invalid_argument{std::generic_category().message(errno)}; };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rb"), std::fclose};
  if (!file) throw failure();

  std::string content;
  std::array<char, 4096> piece{};
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file.get())) {
    content.append(piece.data(), size);
    if (content.size() > max_size) {
      throw std::invalid_argument{"the file is over " + std::to_string(max_size) + " bytes"};
    }
  }
  if (std::ferror(file.get()) != 0) throw failure();
  return content;
}

std::optional<FileLock> FileLock::try_take(const std::filesystem::path& path) {
  Handle file{std::fopen(path.c_str(), "ae"), std::fclose};
  if (file && flock(fileno(file.get()), LOCK_EX | LOCK_NB) == 0) return FileLock{std::move(file)};
  if (file && errno == EWOULDBLOCK) return std::nullopt;
  throw std::system_error{errno, std::generic_category(), "cannot lock " + path.string()};
}

}  // namespace netcore::cli
