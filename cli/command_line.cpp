#include "cli/command_line.hpp"

#include <algorithm>
#include <vector>

#include "cli/text.hpp"
#include "netcore/text.hpp"

namespace netcore::cli {
namespace {

std::vector<CLI::Option*> options_of(CLI::App& app) {
  std::vector<CLI::Option*> options = app.get_options();
  for (CLI::App* command : app.get_subcommands({})) std::ranges::copy(options_of(*command), back_inserter(options));
  return options;
}

std::vector<std::string> flags_of(const std::vector<CLI::Option*>& options) {
  std::vector<std::string> flags;
  for (const CLI::Option* option : options) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  return flags;
}

void require_a_value(CLI::Option& option, const std::vector<std::string>& flags, bool may_be_empty) {
  const auto check = [flags, may_be_empty](const std::string& value) -> std::string {
    if (value.empty() && !may_be_empty) return "the value is empty; give one, or leave the flag out";
    const std::string head = value.substr(0, value.find('='));
    return std::ranges::count(flags, head) > 0 ? "the value is missing before " + head : "";
  };
  option.transform(CLI::Validator{check, ""});  // unlike `check`, it runs before the checks that quote the value
}

// The part of an unknown flag that cannot be a value, even one with no space before it.
std::string name_in(const std::string& word, const std::vector<std::string>& flags) {
  if (!word.starts_with("--")) return word.substr(0, 2);
  const std::string name = word.substr(0, lower_case(word).find_first_not_of("abcdefghijklmnopqrstuvwxyz-_"));
  const auto glued = std::ranges::find_if(flags, [&](const std::string& flag) {
    return name.starts_with(flag) && name.size() > flag.size() + 1 && name[flag.size()] != '-';
  });
  return glued == flags.end() ? name : *glued;
}

std::string describe_stray(const std::string& word, std::span<const char* const> words,
                           const std::vector<std::string>& flags) {
  const auto place = std::find(words.begin() + 1, words.end(), word) - words.begin();
  if (!word.starts_with('-')) {
    if (place == 1) return "unknown command " + in_quotes(word);
    return "argument " + std::to_string(place) + " belongs to no flag; a value with spaces needs quotes";
  }
  const std::string typed = word.substr(0, word.find('='));
  if (std::ranges::count(flags, typed) > 0) return typed + " belongs to another command; give it after that one";
  const std::string name = name_in(typed, flags);
  return "unknown flag " + name + (name == typed ? "" : "...") + ": the nearest is " + nearest(typed, flags);
}

}  // namespace

void parse_command_line(CLI::App& app, std::span<const char* const> words, std::span<const std::string> may_be_empty) {
  const std::vector<CLI::Option*> options = options_of(app);
  const std::vector<std::string> flags = flags_of(options);
  for (CLI::Option* option : options) {
    require_a_value(*option, flags, std::ranges::count(may_be_empty, option->get_name()) > 0);
  }
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::ExtrasError&) {
    std::vector<std::string> strays = app.remaining(true);
    std::erase(strays, "--");
    throw CLI::ParseError{describe_stray(strays.at(0), words, flags), CLI::ExitCodes::ExtrasError};
  }
}

}  // namespace netcore::cli
