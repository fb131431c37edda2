// What stands in for UDP in a page. A datagram goes by a WebSocket to its server, or straight to another socket of the
// same page, which is how a LinkSimulator works there.
#include "platform/udp_socket.hpp"

#include <deque>
#include <map>
#include <stdexcept>
#include <utility>

#include "platform/browser/stream.hpp"
#include "platform/browser/url.hpp"

namespace netcore::platform {
namespace {

constexpr std::uint32_t page_host = 0x7F7F7F7F;  // 127.127.127.127, so that 127.0.0.1 stays the machine's.
// A page that is hidden may not read for hours. The oldest give way.
constexpr std::size_t most_unread_datagrams = 1024;

// By port. A page has one thread.
std::map<std::uint16_t, std::function<void(const Address&, ByteView)>>& page_sockets() {
  static std::map<std::uint16_t, std::function<void(const Address&, ByteView)>> sockets;
  return sockets;
}

}  // namespace

struct UdpSocket::Batch {
  std::map<Address, Stream> streams;
  std::deque<std::pair<Address, Bytes>> unread;
  Bytes latest;
};

UdpSocket::UdpSocket(Address address) : inbox_{std::make_unique<Batch>()}, address_{page_host, 1} {
  if (address.port != 0 || !(address.is_any() || address.is_loopback())) {
    throw std::runtime_error{"cannot listen on " + to_string(address) + ": a page can only dial"};
  }
  while (page_sockets().contains(address_.port)) ++address_.port;
  page_sockets()[address_.port] = [&unread = inbox_->unread](const Address& from, ByteView bytes) {
    if (unread.size() == most_unread_datagrams) unread.pop_front();
    unread.emplace_back(from, Bytes(bytes.begin(), bytes.end()));
  };
}

UdpSocket::~UdpSocket() { page_sockets().erase(address_.port); }

std::optional<DatagramSocket::Received> UdpSocket::receive() {
  if (inbox_->unread.empty()) {
    flush();  // A stream may have opened or drained since the last one.
    return std::nullopt;
  }
  const Address from = inbox_->unread.front().first;
  inbox_->latest = std::move(inbox_->unread.front().second);
  inbox_->unread.pop_front();
  return Received{{from}, inbox_->latest};
}

void UdpSocket::send(const Path& path, ByteView bytes) {
  const Address to = path.remote;
  if (to == Address{page_host, to.port}) {
    if (const auto found = page_sockets().find(to.port); found != page_sockets().end()) found->second(address_, bytes);
    return;
  }
  auto stream = inbox_->streams.find(to);
  if (stream == inbox_->streams.end()) {
    stream = inbox_->streams.try_emplace(to, url_of(to), std::bind_front(page_sockets()[address_.port], to)).first;
  }
  stream->second.send(bytes);
}

void UdpSocket::flush() {
  for (auto& [server, stream] : inbox_->streams) stream.flush();
}

void UdpSocket::prepare_wait(WaitSet& set) const { set.limit = {}; }

void UdpSocket::allow_broadcast() const { throw std::runtime_error{"a page cannot search the LAN"}; }

std::size_t UdpSocket::buffer_size() const { return most_unread_datagrams * max_datagram_size; }

}  // namespace netcore::platform

namespace netcore {

std::shared_ptr<DatagramSocket> open_udp(Address address) { return std::make_shared<platform::UdpSocket>(address); }

}  // namespace netcore
