#include "cli/web_port.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "cli/platform/platform.hpp"
#include "netcore/text.hpp"

#ifdef NETCORE_HAS_WEBSOCKET
#include "netcore/websocket.hpp"
#endif

namespace netcore::cli {
namespace {

#ifdef NETCORE_HAS_WEBSOCKET

// The page that was installed with this program, or else the one that was built beside it.
std::filesystem::path default_web_root(const std::string& program) {
  std::error_code unknown;
  const std::filesystem::path home = std::filesystem::read_symlink("/proc/self/exe", unknown) / "../..";
  for (const std::filesystem::path& root : {home / "share" / program / "web", home / "../build-web/site"}) {
    if (home.is_absolute() && exists(root.lexically_normal() / "index.html", unknown)) return root.lexically_normal();
  }
  throw std::invalid_argument{
      "--web-port has no page to serve: build it with scripts/web, or name its folder with --web-root"};
}

std::shared_ptr<DatagramSocket> listen_for_browsers(const WebConfig& web, const ServerOptions& server,
                                                    const std::string& program) {
  constexpr std::size_t downloads_per_browser = 8;
  constexpr std::size_t spare_connections = 256;
  const Limits& limits = server.limits;
  WebSocketOptions options{
      .address = resolve(web.bind.empty() ? server.bind : web.bind),
      .web_root = web.root.empty() ? default_web_root(program) : std::filesystem::path{web.root},
      .connections = 2 * static_cast<std::size_t>(limits.players) + spare_connections,
      .connections_per_address = static_cast<std::size_t>(limits.connections_per_address) + downloads_per_browser};
  options.address.port = *web.port;
  // Browsers must not use up the files that the rooms' journals need.
  const int journals = server.data_dir.empty() ? 0 : std::min(limits.rooms, limits.players);
  platform::allow_sockets(static_cast<int>(options.connections) + journals);
  return open_websocket(options);
}

#else

std::shared_ptr<DatagramSocket> listen_for_browsers(const WebConfig& /*web*/, const ServerOptions& /*server*/,
                                                    const std::string& /*program*/) {
  throw std::invalid_argument{"--web-port needs libwebsockets, and this server was built without it"};
}

#endif

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char& letter : text) {
    const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                          (letter >= '0' && letter <= '9') || letter == '-' || letter == '_' || letter == '/';
    encoded += is_plain ? std::string{letter} : '%' + to_hex(std::as_bytes(std::span{&letter, 1}));
  }
  return encoded;
}

// As a URL writes it: without the port, and in brackets if it is IPv6.
std::string url_host(const std::string& address) {
  if (address.starts_with('[')) return address.substr(0, address.find(']') + 1);
  return std::ranges::count(address, ':') > 1 ? '[' + address + ']' : address.substr(0, address.find(':'));
}

}  // namespace

WebPort::WebPort(const WebConfig& web, const ServerOptions& server, const std::string& program) : url_{web.url} {
  if (!web.port) {
    if (web.root.empty() && web.bind.empty() && web.url.empty()) return;
    throw std::invalid_argument{"--web-root, --web-bind and --web-url need --web-port"};
  }
  const bool has_scheme = url_.starts_with("http://") || url_.starts_with("https://");
  if (!url_.empty() && (!has_scheme || url_.find_first_of("# ") != std::string::npos || !is_printable(url_))) {
    throw std::invalid_argument{"--web-url: " + in_quotes(url_) + " is no URL such as https://example.org/walk/"};
  }
  socket_ = listen_for_browsers(web, server, program);
}

ServerOptions WebPort::added_to(ServerOptions options) const {
  if (socket_) options.sockets.push_back(socket_);
  return options;
}

std::string WebPort::link(const Server& server, std::string_view room, const std::string& public_address) const {
  const Invite invite = server.invite();
  const Address bound = socket_->address();
  std::string host = bound.is_any() ? invite.address : to_string(bound);
  if (!public_address.empty() && !bound.is_loopback()) host = public_address;

  // A browser sends the fragment to no server.
  std::string link = url_.empty() ? "http://" + url_host(host) + ':' + std::to_string(bound.port) + '/' : url_;
  link += invite.key ? "#key=" + to_hex(std::as_bytes(std::span{*invite.key})) : "#encryption=off";
  return room.empty() ? link : link + "&room=" + percent_encoded(room);
}

}  // namespace netcore::cli
