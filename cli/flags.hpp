// Kinds of flag that CLI11 lacks, or words badly.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/password.hpp"
#include "cli/text.hpp"
#include "netcore/types.hpp"

namespace netcore::cli {

/// A time in seconds, from a millisecond to about three years.
inline CLI::Option* add_seconds(CLI::App& app, const std::string& flag, std::optional<Duration>& time,
                                const std::string& help) {
  const auto take = [&time, flag](double seconds) {
    const bool in_range = seconds >= 0.001 && seconds <= 1e8;  // which NaN is not
    if (!in_range) throw CLI::ValidationError{flag, "needs from 0.001 to 100000000 seconds"};
    time = std::chrono::round<Duration>(std::chrono::duration<double>{seconds});
  };
  return app.add_option_function<double>(flag, take, help)->type_name("SECONDS");
}

/// One of a few words, in any letter case.
template <class T>
CLI::Option* add_choice(CLI::App& app, const std::string& flag, T& value,
                        const std::vector<std::pair<std::string, T>>& choices, const std::string& help) {
  std::string words;
  for (const auto& choice : choices) words += (words.empty() ? "" : "|") + choice.first;
  const auto take = [&value, flag, choices, words](const std::string& word) {
    const auto chosen = std::ranges::find(choices, lower_case(word), &std::pair<std::string, T>::first);
    if (chosen == choices.end()) throw CLI::ValidationError{flag, word + " is not one of " + words};
    value = chosen->second;
  };
  return app.add_option_function<std::string>(flag, take, help)->type_name(words);
}

inline CLI::Option* add_password(CLI::App& app, const std::string& flag, std::string& password,
                                 const std::string& help) {
  const auto take = [&password, flag](const std::string& typed) {
    try {
      password = normalized_password(typed);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError{flag, error.what()};
    }
  };
  return app.add_option_function<std::string>(flag, take, help);
}

}  // namespace netcore::cli
