#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "netcore/transport.hpp"
#include "platform/network.hpp"

namespace netcore {
namespace {

constexpr std::size_t max_host_name = 253;

[[noreturn]] void refuse(std::string_view text, const std::string& why) {
  throw std::invalid_argument("\"" + std::string{text} + "\" is not an address: " + why);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<std::uint32_t> read_number(std::string_view text, std::uint32_t most) {
  std::uint32_t number = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc{} || result.ptr != end || number > most) return std::nullopt;
  return number;
}

std::optional<std::uint32_t> read_dotted(std::string_view text) {
  if (std::count(text.begin(), text.end(), '.') != 3) return std::nullopt;
  std::uint32_t host = 0;
  for (int part = 0; part < 4; ++part) {
    const std::size_t dot = text.find('.');
    const std::optional<std::uint32_t> number = read_number(text.substr(0, dot), 255);
    if (!number) return std::nullopt;
    host = host << 8U | *number;
    text.remove_prefix(dot + 1);
  }
  return host;
}

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_' || c == '.';
}

std::uint32_t find_host(std::string_view host, std::string_view text) {
  if (host.empty()) refuse(text, "the host is missing");
  if (host.find_first_not_of("0123456789.") == std::string_view::npos) {
    if (const std::optional<std::uint32_t> dotted = read_dotted(host)) return *dotted;
    refuse(text, "expected four numbers from 0 to 255");
  }
  if (host.size() > max_host_name || !std::all_of(host.begin(), host.end(), is_name_character)) {
    refuse(text, "expected HOST or HOST:PORT");
  }
  return platform::look_up_host(std::string{host});
}

}  // namespace

Address resolve(std::string_view text, std::uint16_t port_if_none) {
  text = trimmed(text);
  const std::size_t colon = text.find(':');
  if (colon != text.rfind(':')) refuse(text, "expected HOST or HOST:PORT (IPv6 is not supported)");
  const std::optional<std::uint32_t> port =
      colon == std::string_view::npos ? port_if_none : read_number(text.substr(colon + 1), UINT16_MAX);
  if (!port) refuse(text, "the port must be a number from 0 to 65535");
  return {find_host(text.substr(0, colon), text), static_cast<std::uint16_t>(*port)};
}

std::vector<Address> resolve_all(std::string_view text, std::uint16_t port_if_none) {
  return {resolve(text, port_if_none)};
}

Origin origin_of(Address address) { return {.prefix = address.host}; }

std::string to_string(Address address) {
  const auto part = [address](unsigned shift) { return std::to_string(address.host >> shift & 0xffU); };
  return part(24) + '.' + part(16) + '.' + part(8) + '.' + part(0) + ':' + std::to_string(address.port);
}

}  // namespace netcore
