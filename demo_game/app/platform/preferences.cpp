#include "app/platform/preferences.hpp"

#include <stdexcept>

#include "cli/file.hpp"
#include "cli/platform/platform.hpp"
#include "cli/text.hpp"
#include "netcore/save_file.hpp"

namespace walk {
namespace {

namespace fs = std::filesystem;
namespace cli = netcore::cli;
using cli::platform::UserFolder;

constexpr std::string_view format_version = "2";  // Version 1 has the same lines, but for the last four.
constexpr std::size_t max_file_size = 65536;

fs::path user_path(UserFolder kind, const char* name) {
  const fs::path folder = cli::platform::user_folder(kind);
  return folder.empty() ? folder : folder / "netcore-walk" / name;
}

std::string couch_key(std::size_t index) { return "name_" + std::to_string(index + 2); }

void read_line(std::string_view line, Preferences& preferences) {
  const std::size_t equals = line.find('=');
  if (equals == std::string::npos) throw std::runtime_error{"expected KEY = VALUE"};
  const std::string key = cli::lower_case(cli::trimmed(line.substr(0, equals)));
  const std::string value{cli::trimmed(line.substr(equals + 1))};

  for (std::size_t i = 0; i < preferences.couch_names.size(); ++i) {
    if (key != couch_key(i)) continue;
    preferences.couch_names[i] = value;
    return;
  }
  if (key == "name") {
    preferences.name = value;
  } else if (key == "last_server") {
    preferences.last_server = value;
  } else if (key == "rendezvous") {
    preferences.rendezvous = value;
  } else if (key != "version") {
    throw std::runtime_error{"unknown key " + key};
  } else if (value != format_version && value != "1") {
    throw std::runtime_error{"version " + value + ", but this program reads up to version " +
                             std::string{format_version}};
  }
}

}  // namespace

std::vector<std::string> Preferences::seat_names(int seats) const {
  std::vector<std::string> names;
  if (seats > 0) names.push_back(name.empty() ? "Player" : name);
  for (std::size_t i = 0; std::ssize(names) < seats; ++i) {
    names.push_back(couch_names.at(i).empty() ? names.front() + " " + std::to_string(i + 2) : couch_names[i]);
  }
  return names;
}

fs::path preferences_file() { return user_path(UserFolder::settings, "settings.conf"); }
fs::path seats_folder() { return user_path(UserFolder::settings, "seats"); }
fs::path replay_folder() { return user_path(UserFolder::data, "replays"); }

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
  std::string text = "version = " + std::string{format_version} + "\nname = " + preferences.name +
                     "\nlast_server = " + preferences.last_server + "\nrendezvous = " + preferences.rendezvous + '\n';
  for (std::size_t i = 0; i < preferences.couch_names.size(); ++i) {
    text += couch_key(i) + " = " + preferences.couch_names[i] + '\n';
  }
  netcore::make_folders(file.parent_path().string());
  netcore::save_file(file.string(), std::as_bytes(std::span{text}));
}

}  // namespace walk
