#include "support/files.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

namespace test_support {

TempDir::TempDir() {
  do {
    const std::string name = "netcore-test-" + std::to_string(std::random_device{}());
    path_ = (std::filesystem::temp_directory_path() / name).string();
  } while (!std::filesystem::create_directory(path_));
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::file(std::string_view name) const {
  return (std::filesystem::path{path_} / name).make_preferred().string();
}

std::string TempDir::write(std::string_view name, std::string_view content) const {
  std::string path = file(name);
  std::filesystem::create_directories(std::filesystem::path{path}.parent_path());
  if (!(std::ofstream{path, std::ios::binary} << content << std::flush)) {
    throw std::runtime_error{"cannot write " + path};
  }
  return path;
}

std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream{path, std::ios::binary}.rdbuf();
  return content.str();
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  return lines;
}

}  // namespace test_support
