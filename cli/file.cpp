#include "cli/file.hpp"

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "cli/platform/platform.hpp"

namespace netcore::cli {

std::string read_file(const std::filesystem::path& path, std::size_t max_size) {
  const auto failure = [] { return std::invalid_argument{std::generic_category().message(errno)}; };
  if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
    throw std::invalid_argument{make_error_code(std::errc::is_a_directory).message()};
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.string().c_str(), "rb"), std::fclose};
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
  Handle file{platform::open_locked(path), std::fclose};
  if (!file) return std::nullopt;
  return FileLock{std::move(file)};
}

}  // namespace netcore::cli
