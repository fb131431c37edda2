#include "platform/udp_socket.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "platform/native_address.hpp"

namespace netcore::platform {
namespace {

constexpr std::size_t largest_batch = 64;

void set_option(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof value);
}

std::string describe_socket_error(int error) {
  switch (error) {
    case EADDRINUSE: return "the port is in use";
    case EADDRNOTAVAIL: return "this machine has no such address";
    case EAFNOSUPPORT: return "this machine has no IPv6";
    default: return std::generic_category().message(error);
  }
}

/// Negative, with the cause in `errno`, if it fails.
int open_bound_socket(const Address& address) {
  const int handle = socket(family_of(address), SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (handle < 0) return handle;
  if (address.ipv6) set_option(handle, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  // A client ignores an answer from any address but the one it dialled, so each datagram must say which that was.
  if (address.is_any() && address.ipv6) set_option(handle, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
  if (address.is_any() && !address.ipv6) set_option(handle, IPPROTO_IP, IP_PKTINFO, 1);
  set_option(handle, SOL_SOCKET, SO_SNDBUF, wanted_socket_buffer);
  set_option(handle, SOL_SOCKET, SO_RCVBUF, wanted_socket_buffer);

  NativeAddress native{address, family_of(address)};
  if (bind(handle, native.get(), native.size()) == 0) return handle;
  const int error = errno;
  close(handle);
  errno = error;
  return -1;
}

/// The control message that names this machine's end of a datagram.
class PacketInfo {
 public:
  /// Room to receive one.
  PacketInfo() = default;

  PacketInfo(const Address& local, int family) {
    if (local.is_any()) {
      size_ = 0;
    } else if (family == AF_INET) {
      store(IPPROTO_IP, IP_PKTINFO, in_pktinfo{.ipi_spec_dst = {htonl(local.host)}});
    } else {
      store(IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{to_in6(local), local.ipv6 ? local.ipv6->zone : 0});
    }
  }

  [[nodiscard]] Address address(int family, std::uint16_t port) const {
    if (family == AF_INET) return {ntohl(load<in_pktinfo>().ipi_addr.s_addr), port};
    const auto info = load<in6_pktinfo>();
    return from_in6(info.ipi6_addr, info.ipi6_ifindex, port);
  }

  [[nodiscard]] void* get() { return size_ == 0 ? nullptr : bytes_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  template <class Info>
  void store(int level, int type, const Info& info) {
    size_ = CMSG_LEN(sizeof info);
    const cmsghdr header{.cmsg_len = size_, .cmsg_level = level, .cmsg_type = type};
    std::memcpy(bytes_.data(), &header, sizeof header);
    std::memcpy(&bytes_[CMSG_LEN(0)], &info, sizeof info);
  }

  template <class Info>
  [[nodiscard]] Info load() const {
    Info info{};
    std::memcpy(&info, &bytes_[CMSG_LEN(0)], sizeof info);
    return info;
  }

  alignas(cmsghdr) std::array<std::byte, CMSG_SPACE(sizeof(in6_pktinfo))> bytes_{};
  std::size_t size_ = bytes_.size();
};

}  // namespace

/// Datagrams, laid out for `sendmmsg` and `recvmmsg`. It grows with the traffic, so a client's stays small.
struct UdpSocket::Batch {
  struct Slot {
    NativeAddress remote;
    PacketInfo local;
    Bytes payload;
    iovec span{};
  };

  mmsghdr* make_headers(std::size_t count) {
    headers.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
      Slot& slot = slots[index];
      slot.span = {slot.payload.data(), slot.payload.size()};
      headers[index].msg_hdr = {.msg_name = slot.remote.get(),
                                .msg_namelen = slot.remote.size(),
                                .msg_iov = &slot.span,
                                .msg_iovlen = 1,
                                .msg_control = slot.local.get(),
                                .msg_controllen = slot.local.size()};
    }
    return headers.data();
  }

  std::vector<Slot> slots;
  std::vector<mmsghdr> headers;
  std::size_t used = 0;
};

UdpSocket::UdpSocket(Address address)
    : inbox_{std::make_unique<Batch>()}, outbox_{std::make_unique<Batch>()}, handle_{open_bound_socket(address)} {
  if (handle_ < 0 && errno == EAFNOSUPPORT && address.is_any()) handle_ = open_bound_socket({.port = address.port});
  if (handle_ < 0) {
    const std::string cause = describe_socket_error(errno);
    throw std::runtime_error("cannot listen on " + to_string(address) + ": " + cause);
  }
  NativeAddress bound;
  socklen_t size = bound.size();
  getsockname(handle_, bound.get(), &size);
  address_ = from_native(bound.get());
}

UdpSocket::~UdpSocket() { close(handle_); }

std::optional<DatagramSocket::Received> UdpSocket::receive() {
  if (next_ == inbox_->used && (std::exchange(drained_, false) || !refill())) return std::nullopt;
  Batch::Slot& slot = inbox_->slots[next_];
  const mmsghdr& header = inbox_->headers[next_++];
  const bool names_local = header.msg_hdr.msg_controllen > 0;
  return Received{{from_native(slot.remote.get()),
                   names_local ? slot.local.address(family_of(address_), address_.port) : Address{}},
                  ByteView{slot.payload}.first(header.msg_len)};
}

bool UdpSocket::refill() {
  std::vector<Batch::Slot>& slots = inbox_->slots;
  if (inbox_->used == slots.size()) {
    slots.resize(std::min(2 * slots.size() + 2, largest_batch), {.payload = Bytes(max_datagram_size + 1)});
  }
  const int count =
      recvmmsg(handle_, inbox_->make_headers(slots.size()), static_cast<unsigned>(slots.size()), 0, nullptr);
  next_ = 0;
  inbox_->used = static_cast<std::size_t>(std::max(count, 0));
  drained_ = count > 0 && inbox_->used < slots.size();
  return count > 0;
}

void UdpSocket::send(const Path& path, ByteView bytes) {
  if (path.remote.ipv6 && !address_.ipv6) return;
  if (outbox_->used == outbox_->slots.size()) outbox_->slots.emplace_back();
  Batch::Slot& slot = outbox_->slots[outbox_->used++];
  slot.remote = {path.remote, family_of(address_)};
  slot.local = {path.local, family_of(address_)};
  slot.payload.assign(bytes.begin(), bytes.end());
  if (outbox_->used == largest_batch) flush();
}

void UdpSocket::flush() {
  const std::size_t count = std::exchange(outbox_->used, 0);
  for (std::span rest{outbox_->make_headers(count), count}; !rest.empty();) {
    // The call stops at a datagram that is refused, which must not take those behind it along.
    const int sent = sendmmsg(handle_, rest.data(), static_cast<unsigned>(rest.size()), 0);
    rest = rest.subspan(static_cast<std::size_t>(std::max(sent, 1)));
  }
}

void UdpSocket::prepare_wait(WaitSet& set) const {
  set.handles.push_back(handle_);
  if (next_ < inbox_->used) set.limit = {};
}

void UdpSocket::allow_broadcast() const { set_option(handle_, SOL_SOCKET, SO_BROADCAST, 1); }

std::size_t UdpSocket::buffer_size() const {
  int granted = 0;
  socklen_t size = sizeof granted;
  getsockopt(handle_, SOL_SOCKET, SO_RCVBUF, &granted, &size);
#ifdef __linux__
  granted /= 2;  // Linux reports its own bookkeeping too.
#endif
  return static_cast<std::size_t>(granted);
}

}  // namespace netcore::platform

namespace netcore {

std::shared_ptr<DatagramSocket> open_udp(Address address) { return std::make_shared<platform::UdpSocket>(address); }

}  // namespace netcore
