// One thing that an operator can set: its name, kind and range, written once for the flag, the config and the help.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace netcore::server_app {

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
  std::string key;  ///< In lower case: "tick_rate", whose flag is --tick-rate.
  std::string placeholder;
  std::string help;
  std::variant<Switch, Number, Text, Words> kind;

  [[nodiscard]] std::string flag() const;
  /// "a whole number from 0 to 65535"
  [[nodiscard]] std::string expectation() const;
  /// Takes a value as it is written on a command line.
  void set_from(std::string_view value) const;
};

using Settings = std::vector<Setting>;

// Kinds that store their value in a variable.

inline Switch on_off(bool& target) {
  return {[&target](bool value) { target = value; }};
}

inline Text text(std::string& target) {
  return {[&target](const std::string& value) { target = value; }};
}

/// `As` is what the number stands for: a narrower integer, or a unit of time.
template <class As, class Target>
Number number_as(Target& target, std::int64_t least, std::int64_t most) {
  return {least, most, [&target](std::int64_t value) { target = static_cast<As>(value); }};
}

template <class Integer>
Number number(Integer& target, std::int64_t least, std::int64_t most) {
  return number_as<Integer>(target, least, most);
}

}  // namespace netcore::server_app
