// The name, kind and range of each setting, written once for the flags, the config file and the help.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "server_app/config.hpp"

namespace server_app {

// The kinds of setting. Each `set` throws std::invalid_argument for a value that cannot work.

struct Switch {
  std::function<void(bool)> set;
};

struct Number {
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::function<void(std::int64_t)> set;
};

struct Text {
  std::function<void(const std::string&)> set;
};

/// A text with commas, or in a file also an array of texts.
struct Words {
  std::function<void(const std::vector<std::string>&)> set;
};

struct Setting {
  std::string_view key;  ///< "tick_rate", whose flag is --tick-rate.
  std::string_view placeholder;
  std::string_view help;
  std::variant<Switch, Number, Text, Words> kind;

  [[nodiscard]] std::string flag() const;
  /// "a whole number from 10 to 60"
  [[nodiscard]] std::string expectation() const;
  /// Takes a value as it is written on a command line.
  void set_from(std::string_view value) const;
};

using Settings = std::vector<Setting>;

// Each list writes into its argument. Relative paths start from `folder`.

Settings top_level_settings(Config& config, const std::filesystem::path& folder = {});
Settings lobby_settings(LobbyConfig& lobby, const std::filesystem::path& folder = {});
Settings limit_settings(netcore::Limits& limits);

/// Ignores letter case. Null if there is none.
const Setting* find_setting(const Settings& settings, std::string_view key);

}  // namespace server_app
