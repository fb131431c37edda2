// A page cannot learn a name's address. So each name or URL gets a stand-in from 240.0.0.0/4, which no host has, and
// which is never taken for loopback. The browser looks the name up when it dials.
#include <arpa/inet.h>
#include <emscripten/emscripten.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "netcore/text.hpp"
#include "platform/browser/url.hpp"
#include "platform/interfaces.hpp"
#include "platform/native_address.hpp"
#include "platform/network.hpp"

// clang-format off
EM_JS_DEPS(netcore_lookup, "$stringToNewUTF8,$UTF8ToString")
// The URL in full, taken from the page's own if it is relative. Empty if it is none.
EM_JS(char*, netcore_full_url, (const char* text), {
  try {
    return stringToNewUTF8(new URL(UTF8ToString(text), location.href).href);
  } catch (error) {
    return stringToNewUTF8("");
  }
})
// clang-format on

namespace netcore::platform {
namespace {

constexpr std::uint32_t first_stand_in = 0xF0000001;

// A page has one thread.
std::vector<std::string>& stood_in_for() {
  static std::vector<std::string> names;
  return names;
}

Address stand_in_for(const std::string& name) {
  std::vector<std::string>& names = stood_in_for();
  const auto index = static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin());
  if (index == names.size()) names.push_back(name);
  return {first_stand_in + index};
}

std::string full_url(const std::string& text) {
  const std::unique_ptr<char, void (*)(void*)> url{netcore_full_url(text.c_str()), std::free};
  return url.get();
}

bool page_is_secure() { return full_url(".").starts_with("https:"); }

}  // namespace

std::optional<Address> look_up_url(std::string_view text) {
  if (text.empty()) {
    const std::string folder = full_url(".");
    if (!folder.starts_with("http")) throw std::invalid_argument{"this page came from no server: give an address"};
    return stand_in_for("ws" + folder.substr(4));
  }
  if (!text.starts_with("ws://") && !text.starts_with("wss://")) return std::nullopt;
  const std::string url = is_printable(text) ? full_url(std::string{text}) : "";
  if (url.empty() || url.find('#') != std::string::npos) {
    throw std::invalid_argument{in_quotes(text) + " is not a URL such as wss://example.org/walk/"};
  }
  if (url.starts_with("ws:") && page_is_secure()) {
    throw std::invalid_argument{"a page that came by HTTPS can dial only wss://, and not " + url};
  }
  return stand_in_for(url);
}

HostLookup look_up_host(const std::string& host, bool numeric_only) {
  if (in_addr ipv4{}; inet_pton(AF_INET, host.c_str(), &ipv4) == 1) return {{Address{ntohl(ipv4.s_addr)}}};
  if (in6_addr ipv6{}; inet_pton(AF_INET6, host.c_str(), &ipv6) == 1) return {{from_in6(ipv6, 0, 0)}};
  if (numeric_only || full_url("ws://" + host).empty()) return {.failure = "a browser cannot dial it"};
  return {{stand_in_for(host)}};
}

std::string numeric_host(const Address& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (address.ipv6) return inet_ntop(AF_INET6, address.ipv6->bytes.data(), text.data(), text.size());
  if (address.host - first_stand_in < stood_in_for().size()) return stood_in_for()[address.host - first_stand_in];
  const in_addr ipv4{htonl(address.host)};
  return inet_ntop(AF_INET, &ipv4, text.data(), text.size());
}

std::string url_of(const Address& address) {
  std::string place = to_string(address);
  if (place.find('/') != std::string::npos) return place;
  return (page_is_secure() ? "wss://" : "ws://") + place + '/';
}

std::vector<InterfaceAddress> interface_addresses() { return {}; }

}  // namespace netcore::platform
