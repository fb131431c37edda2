#include "app/platform/preferences.hpp"

#include <cstdlib>
#include <stdexcept>

#include "cli/file.hpp"
#include "cli/text.hpp"
#include "netcore/save_file.hpp"

namespace walk {
namespace {

namespace fs = std::filesystem;
namespace cli = netcore::cli;

constexpr std::string_view format_version = "1";
constexpr std::size_t max_file_size = 65536;

fs::path user_path(const char* variable, const char* under_home, const char* name) {
  const char* folder = std::getenv(variable);
  if (folder != nullptr && *folder != '\0') return fs::path{folder} / "netcore-walk" / name;
  const char* home = std::getenv("HOME");
  return home == nullptr ? fs::path{} : fs::path{home} / under_home / "netcore-walk" / name;
}

void read_line(std::string_view line, Preferences& preferences) {
  const std::size_t equals = line.find('=');
  if (equals == std::string::npos) throw std::runtime_error{"expected KEY = VALUE"};
  const std::string key = cli::lower_case(cli::trimmed(line.substr(0, equals)));
  const std::string value{cli::trimmed(line.substr(equals + 1))};

  if (key == "name") {
    preferences.name = value;
  } else if (key == "last_server") {
    preferences.last_server = value;
  } else if (key != "version") {
    throw std::runtime_error{"unknown key " + key};
  } else if (value != format_version) {
    throw std::runtime_error{"version " + value + ", but this program reads version " + std::string{format_version}};
  }
}

}  // namespace

fs::path preferences_file() { return user_path("XDG_CONFIG_HOME", ".config", "settings.conf"); }
fs::path seats_folder() { return user_path("XDG_CONFIG_HOME", ".config", "seats"); }
fs::path replay_folder() { return user_path("XDG_DATA_HOME", ".local/share", "replays"); }

Preferences load_preferences(const fs::path& file) {
  Preferences preferences;
  if (std::error_code unreachable; !fs::exists(file, unreachable)) return preferences;
  std::string place = file.string();
  try {
    for (const cli::Line& line : cli::lines_of(cli::read_file(file, max_file_size), '#')) {
      place = file.string() + ", line " + std::to_string(line.number);
      read_line(line.text, preferences);
    }
  } catch (const std::exception& error) {
    throw std::runtime_error{place + ": " + error.what()};
  }
  return preferences;
}

void save_preferences(const fs::path& file, const Preferences& preferences) {
  const std::string text = "version = " + std::string{format_version} + "\nname = " + preferences.name +
                           "\nlast_server = " + preferences.last_server + '\n';
  netcore::make_folders(file.parent_path());
  netcore::save_file(file, std::as_bytes(std::span{text}));
}

}  // namespace walk
