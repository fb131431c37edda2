// Scratch files for tests.
#pragma once

#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace test_support {

// Each standard library has its own spelling.
inline const std::string no_such_file = make_error_code(std::errc::no_such_file_or_directory).message();
inline const std::string is_a_folder = make_error_code(std::errc::is_a_directory).message();

/// A new folder that is removed, with all that it holds, when this goes.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The path of `name` in this folder, whether or not it exists.
  [[nodiscard]] std::string file(std::string_view name) const;
  /// Writes exactly these bytes, and returns the file's path.
  std::string write(std::string_view name, std::string_view content) const;

 private:
  std::string path_;
};

/// Empty if there is no such file yet.
std::string read_file(const std::string& path);

/// Only whole lines: a last one with no line feed may still be being written.
std::vector<std::string> lines_of(std::string_view text);

}  // namespace test_support
