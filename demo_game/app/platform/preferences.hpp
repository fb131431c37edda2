// What the demo remembers between runs.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "netcore/client_options.hpp"

namespace walk {

struct Preferences {
  std::string name;
  std::string last_server;
  std::string rendezvous;
  std::array<std::string, netcore::max_local_seats - 1> couch_names;  ///< Of the second player and on.

  /// Those who have no name are "Player", and then "NAME 2", "NAME 3"...
  [[nodiscard]] std::vector<std::string> seat_names(int seats) const;

  friend bool operator==(const Preferences&, const Preferences&) = default;
};

/// In the user's config folder. Empty if there is no home.
std::filesystem::path preferences_file();
/// Beside that file.
std::filesystem::path seats_folder();
/// In the user's data folder. Empty if there is no home.
std::filesystem::path replay_folder();

/// A missing file gives empty values. Throws std::runtime_error for a line that is not understood, or a newer version.
Preferences load_preferences(const std::filesystem::path& file);
/// Replaces the file whole, or throws std::runtime_error and leaves it as it was.
void save_preferences(const std::filesystem::path& file, const Preferences& preferences);

}  // namespace walk
