#include "cli/password.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>
#include <new>
#include <stdexcept>

#include "cli/file.hpp"
#include "cli/text.hpp"
#include "netcore/text.hpp"

namespace netcore::cli {

std::string normalized_password(std::string_view typed) {
  if (trimmed(typed).empty()) throw std::invalid_argument{"the password is empty; to have none, leave it out"};
  if (!is_printable(typed)) {
    throw std::invalid_argument{"the password is not UTF-8, or has a control or invisible character in it"};
  }
  const std::string text{typed};
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> composed{
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free};
  if (!composed) throw std::bad_alloc{};
  return reinterpret_cast<const char*>(composed.get());
}

std::string read_password_file(const std::filesystem::path& path) {
  constexpr std::size_t max_size = 1 << 20;
  try {
    const std::vector<Line> lines = lines_of(read_file(path, max_size));
    if (lines.size() != 1) {
      throw std::invalid_argument{std::string{lines.empty() ? "it is empty, but" : "it"} +
                                  " must hold the password on one line"};
    }
    return normalized_password(trimmed(lines.front().text));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument{path.string() + ": " + error.what()};
  }
}

std::optional<std::string> password_from_environment() {
  const char* const variable = "NETCORE_PASSWORD";
  const char* const value = std::getenv(variable);
  try {
    return value != nullptr ? std::optional{normalized_password(value)} : std::nullopt;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument{std::string{variable} + ": " + error.what()};
  }
}

}  // namespace netcore::cli
