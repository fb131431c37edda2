#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "netcore/transport.hpp"
#include "platform/network.hpp"

namespace netcore {
namespace {

constexpr std::size_t max_host_name = 253;
constexpr const char* address_examples = ". Write it like 192.0.2.1:7777, [2001:db8::1]:7777 or example.org:7777";

[[noreturn]] void refuse(std::string_view text, const std::string& why) {
  throw std::invalid_argument("\"" + std::string{text} + "\" is not an address: " + why + address_examples);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

struct HostAndPort {
  std::string_view host;
  std::optional<std::string_view> port;
};

HostAndPort split_address(std::string_view text) {
  if (text.starts_with('[')) {
    if (text.ends_with(']')) return {text.substr(1, text.size() - 2)};
    const std::size_t end = text.find("]:");
    if (end == std::string_view::npos) refuse(text, "expected [HOST] or [HOST]:PORT");
    return {text.substr(1, end - 1), text.substr(end + 2)};
  }
  if (std::ranges::count(text, ':') != 1) return {text};
  return {text.substr(0, text.find(':')), text.substr(text.find(':') + 1)};
}

std::uint16_t read_port(std::string_view digits, std::string_view text) {
  std::uint16_t port = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result result = std::from_chars(digits.data(), end, port);
  if (result.ec != std::errc{} || result.ptr != end) refuse(text, "the port must be a number from 0 to 65535");
  return port;
}

bool is_host_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view{"-_.:%"}.find(c) != std::string_view::npos;
}

std::vector<Address> find_host(const std::string& host, std::string_view text) {
  if (host.empty()) refuse(text, "the host is missing");
  if (host.size() > max_host_name || !std::ranges::all_of(host, is_host_character)) {
    refuse(text, "expected HOST or HOST:PORT");
  }
  const bool is_ipv4 = host.find_first_not_of("0123456789.") == std::string::npos;
  const bool is_ipv6 = host.find(':') != std::string::npos;
  auto [addresses, failure] = platform::look_up_host(host, is_ipv4 || is_ipv6);

  // The system also reads "7777", "10.1" and an octal "010.0.0.1", none of them as the user meant it.
  if (is_ipv4 && (addresses.empty() || platform::numeric_host(addresses.front()) != host)) {
    refuse(text, "expected four numbers from 0 to 255, with no leading zeros");
  }
  if (is_ipv6 && addresses.empty()) refuse(text, "expected an IPv6 address, in brackets if a port follows");
  if (addresses.empty())
    throw std::runtime_error("cannot find the host \"" + host + "\": " + failure + address_examples);
  return addresses;
}

}  // namespace

std::vector<Address> resolve_all(std::string_view text, std::uint16_t port_if_none) {
  text = trimmed(text);
  if (const std::optional<Address> url = platform::look_up_url(text)) return {*url};
  const auto [host, digits] = split_address(text);
  const std::uint16_t port = digits ? read_port(*digits, text) : port_if_none;
  std::vector<Address> addresses = find_host(std::string{host}, text);
  for (Address& address : addresses) address.port = port;
  // A server that has a name in both families often listens on IPv4 alone.
  std::stable_partition(addresses.begin(), addresses.end(), [](const Address& address) { return !address.ipv6; });
  return addresses;
}

Address resolve(std::string_view text, std::uint16_t port_if_none) { return resolve_all(text, port_if_none).front(); }

std::string to_string(Address address) {
  std::string host = platform::numeric_host(address);
  if (host.find('/') != std::string::npos) return host;  // A URL has its port.
  return (address.ipv6 ? '[' + host + ']' : host) + ':' + std::to_string(address.port);
}

Origin origin_of(Address address) {
  if (!address.ipv6) return {.prefix = address.host};
  Origin origin{.is_ipv6 = true};
  for (const std::uint8_t byte : std::span{address.ipv6->bytes}.first<8>()) origin.prefix = origin.prefix << 8U | byte;
  return origin;
}

}  // namespace netcore
