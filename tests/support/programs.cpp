#include "support/programs.hpp"

#include <algorithm>
#include <filesystem>

namespace test_support {
namespace {

// Under Wine, the folders of the build lack a drive.
std::string in_folder(const char* folder, std::string_view name) {
  return std::filesystem::absolute(std::filesystem::path{folder} / name).make_preferred().string();
}

Arguments server_command(const Arguments& flags) {
  Arguments command{program("netcore-server"), "--bind", "127.0.0.1"};
  if (std::count(flags.begin(), flags.end(), "--port") == 0) command.insert(command.end(), {"--port", "0"});
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

}  // namespace

std::string program(std::string_view name) { return in_folder(PROGRAM_DIR, name) + (on_windows ? ".exe" : ""); }

std::string source_file(std::string_view name) { return in_folder(SOURCE_DIR, name); }

RunningServer::RunningServer(const Arguments& flags, const Environment& environment)
    : Process{server_command(flags), environment} {
  constexpr std::string_view announcement = "listening on ";
  address_ = wait_for_output(announcement).substr(announcement.size());
}

}  // namespace test_support
