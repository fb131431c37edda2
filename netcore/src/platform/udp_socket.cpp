#include "platform/udp_socket.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "platform/native_socket.hpp"

namespace netcore::platform {
namespace {

NativeSocket native(std::intptr_t handle) { return static_cast<NativeSocket>(handle); }

std::string describe(std::error_code error) {
  if (error == std::errc::address_in_use) return "the port is in use";
  if (error == std::errc::address_not_available) return "this machine has no such address";
  if (error == std::errc::address_family_not_supported) return "this machine has no IPv6";
  return error.message();
}

/// `no_socket`, and the cause, if it fails.
NativeSocket open_bound_socket(const Address& address, std::error_code& error) {
  const NativeSocket socket = open_socket(family_of(address));
  if (socket == no_socket) {
    error = socket_error();
    return socket;
  }
  if (address.ipv6) set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  // A client ignores an answer from any address but the one it dialled, so each datagram must say which that was.
  if (address.is_any()) ask_for_packet_info(socket, family_of(address));
  set_option(socket, SOL_SOCKET, SO_SNDBUF, wanted_socket_buffer);
  set_option(socket, SOL_SOCKET, SO_RCVBUF, wanted_socket_buffer);

  NativeAddress place{address, family_of(address)};
  if (bind(socket, place.get(), place.size()) == 0) return socket;
  error = socket_error();
  close_socket(socket);
  return no_socket;
}

}  // namespace

/// It grows with the traffic, so a client's stays small.
struct UdpSocket::Batch {
  std::vector<NativeDatagram> datagrams;
  std::size_t used = 0;
};

UdpSocket::UdpSocket(Address address) : inbox_{std::make_unique<Batch>()}, outbox_{std::make_unique<Batch>()} {
  std::error_code error;
  NativeSocket socket = open_bound_socket(address, error);
  if (error == std::errc::address_family_not_supported && address.is_any()) {
    socket = open_bound_socket({.port = address.port}, error);
  }
  if (socket == no_socket) throw std::runtime_error("cannot listen on " + to_string(address) + ": " + describe(error));
  handle_ = static_cast<std::intptr_t>(socket);
  NativeAddress bound;
  socklen_t size = bound.size();
  getsockname(socket, bound.get(), &size);
  address_ = from_native(bound.get());
}

UdpSocket::~UdpSocket() { close_socket(native(handle_)); }

std::optional<DatagramSocket::Received> UdpSocket::receive() {
  if (next_ == inbox_->used && (std::exchange(drained_, false) || !refill())) return std::nullopt;
  NativeDatagram& datagram = inbox_->datagrams[next_++];
  return Received{
      {from_native(datagram.remote.get()), datagram.names_local ? datagram.local.address(address_.port) : Address{}},
      ByteView{datagram.payload}.first(datagram.received)};
}

bool UdpSocket::refill() {
  std::vector<NativeDatagram>& datagrams = inbox_->datagrams;
  if (inbox_->used == datagrams.size()) {
    datagrams.resize(std::min(2 * datagrams.size() + 2, largest_batch), {.payload = Bytes(max_datagram_size + 1)});
  }
  next_ = 0;
  inbox_->used = receive_datagrams(native(handle_), datagrams);
  drained_ = inbox_->used > 0 && inbox_->used < datagrams.size();
  return inbox_->used > 0;
}

void UdpSocket::send(const Path& path, ByteView bytes) {
  if (path.remote.ipv6 && !address_.ipv6) return;
  if (outbox_->used == outbox_->datagrams.size()) outbox_->datagrams.emplace_back();
  NativeDatagram& datagram = outbox_->datagrams[outbox_->used++];
  datagram.remote = {path.remote, family_of(address_)};
  datagram.local = PacketInfo{path.local};
  datagram.payload.assign(bytes.begin(), bytes.end());
  if (outbox_->used == largest_batch) flush();
}

void UdpSocket::flush() {
  send_datagrams(native(handle_), std::span{outbox_->datagrams}.first(std::exchange(outbox_->used, 0)));
}

void UdpSocket::prepare_wait(WaitSet& set) const {
  set.handles.push_back(handle_);
  if (next_ < inbox_->used) set.limit = {};
}

void UdpSocket::allow_broadcast() const { set_option(native(handle_), SOL_SOCKET, SO_BROADCAST, 1); }

std::size_t UdpSocket::buffer_size() const {
  int granted = 0;
  socklen_t size = sizeof granted;
  getsockopt(native(handle_), SOL_SOCKET, SO_RCVBUF, static_cast<char*>(static_cast<void*>(&granted)), &size);
#ifdef __linux__
  granted /= 2;  // Linux reports its own bookkeeping too.
#endif
  return static_cast<std::size_t>(granted);
}

}  // namespace netcore::platform

namespace netcore {

std::shared_ptr<DatagramSocket> open_udp(Address address) { return std::make_shared<platform::UdpSocket>(address); }

}  // namespace netcore
