#include "headers.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace netcore::websocket {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Takes the text up to the next `separator` off `rest`.
std::string_view take_until(std::string_view& rest, char separator) {
  const std::string_view item = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  return without_blanks(item);
}

// With or without a port. `resolve` would look up anything else as a name, and block.
std::optional<Address> numeric_address(std::string_view text) {
  const std::string_view host = text.starts_with('[') ? text.substr(0, text.find(']')) : text;
  const bool is_ipv6 = std::ranges::count(host, ':') > 1;
  if (text.find_first_not_of(is_ipv6 ? "0123456789abcdefABCDEF.:[]" : "0123456789.:") != nowhere) return std::nullopt;
  try {
    return resolve(text, 0);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<Address> forwarded_address(std::string_view list) {
  return numeric_address(without_blanks(list.substr(list.rfind(',') + 1)));
}

bool is_local_origin(std::string_view origin) {
  const std::size_t scheme_end = origin.find("://");
  if (scheme_end == nowhere) return false;
  const std::string_view host = origin.substr(scheme_end + 3);
  if (host.substr(0, host.find(':')) == "localhost") return true;
  const std::optional<Address> address = numeric_address(host);
  return address && (address->is_loopback() || address->is_any());
}

bool accepts_gzip(std::string_view list) {
  while (!list.empty()) {
    std::string_view coding = take_until(list, ',');
    if (take_until(coding, ';') != "gzip") continue;
    const std::string_view weight = without_blanks(coding);
    return !weight.starts_with("q=0") || weight.find_first_of("123456789") != nowhere;
  }
  return false;
}

}  // namespace netcore::websocket
