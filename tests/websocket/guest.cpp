#include "guest.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>

#include "platform/native_socket.hpp"
#include "support/process.hpp"

namespace websocket_test {

Guest::Guest(netcore::Address server, int receive_buffer) : handle_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
  if (receive_buffer > 0) netcore::platform::set_option(handle_, SOL_SOCKET, SO_RCVBUF, receive_buffer);
  netcore::platform::NativeAddress place{server, AF_INET};
  if (connect(handle_, place.get(), place.size()) != 0) throw std::runtime_error{"cannot connect"};
}

Guest::~Guest() { close(handle_); }

void Guest::write(std::string_view bytes) const { ::send(handle_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

void Guest::read() {
  std::array<char, 65536> piece{};
  ssize_t size = 0;
  while ((size = recv(handle_, piece.data(), piece.size(), MSG_DONTWAIT)) > 0) {
    heard.append(piece.data(), static_cast<std::size_t>(size));
  }
  is_closed = size == 0 || errno != EAGAIN;
}

std::vector<std::string> Guest::take_messages() {
  const auto byte = [this](std::size_t at) -> std::size_t { return static_cast<unsigned char>(heard[at]); };
  std::vector<std::string> messages;
  while (heard.size() >= 4) {
    const bool is_long = byte(1) == 126;
    const std::size_t start = is_long ? 4 : 2;
    const std::size_t size = is_long ? byte(2) * 256 + byte(3) : byte(1);
    if (heard.size() < start + size) break;
    messages.push_back(heard.substr(start, size));
    heard.erase(0, start + size);
  }
  return messages;
}

// With a mask of zeros, which leaves the payload as it is.
std::string frame(std::string_view payload, char kind) {
  std::string head{kind, static_cast<char>(0x80 | std::min<std::size_t>(payload.size(), 126))};
  if (payload.size() >= 126) head += {static_cast<char>(payload.size() / 256), static_cast<char>(payload.size())};
  return head + std::string(4, '\0') + std::string{payload};
}

std::string upgrade_request(const std::string& headers) {
  return "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
         "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n" +
         headers + "\r\n";
}

WebPort::WebPort() : options{.address = netcore::resolve("127.0.0.1:0"), .web_root = root.path()} {
  root.write("index.html", "<p>the page");
}

netcore::DatagramSocket& WebPort::port() {
  if (!port_) port_ = netcore::open_websocket(options);
  return *port_;
}

void WebPort::turn() {
  port().update(now);
  while (const auto datagram = port().receive()) {
    arrivals.push_back(
        {datagram->path, {reinterpret_cast<const char*>(datagram->bytes.data()), datagram->bytes.size()}});
  }
  port().flush();
}

void WebPort::run_until(Guest& guest, const std::function<bool()>& condition) {
  const bool came_true = test_support::eventually([&] {
    for (int round = 0; round < 8; ++round) {
      turn();
      guest.read();
    }
    return condition();
  });
  if (!came_true) throw std::runtime_error{"waited in vain, and heard: " + guest.heard.substr(0, 1000)};
}

void WebPort::run_until_closed(Guest& guest) {
  run_until(guest, [&guest] { return guest.is_closed; });
}

std::string WebPort::ask(const std::string& request) {
  Guest guest{port().address()};
  guest.write(request);
  run_until_closed(guest);
  return guest.heard;
}

std::string WebPort::get(const std::string& path, const std::string& headers) {
  return ask("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n");
}

netcore::Path WebPort::join(Guest& guest, const std::string& headers) {
  guest.write(upgrade_request(headers));
  run_until(guest, [&guest] { return guest.heard.ends_with("\r\n\r\n") || guest.is_closed; });
  if (!guest.heard.starts_with("HTTP/1.1 101")) throw std::runtime_error{"refused: " + guest.heard};
  guest.heard.clear();
  arrivals.clear();
  guest.write(frame("hello"));
  run_until(guest, [this] { return !arrivals.empty(); });
  return std::exchange(arrivals, {}).front().path;
}

void WebPort::send(const netcore::Path& path, std::string_view datagram) {
  port().send(path, std::as_bytes(std::span{datagram}));
  port().flush();
}

}  // namespace websocket_test
