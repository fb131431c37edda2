#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "platform/native_socket.hpp"

namespace netcore::platform {
namespace {

msghdr header_for(NativeDatagram& datagram, iovec& span) {
  span = {datagram.payload.data(), datagram.payload.size()};
  return {.msg_name = datagram.remote.get(),
          .msg_namelen = datagram.remote.size(),
          .msg_iov = &span,
          .msg_iovlen = 1,
          .msg_control = datagram.local.get(),
          .msg_controllen = datagram.local.size()};
}

}  // namespace

void close_socket(NativeSocket socket) { close(socket); }

std::error_code socket_error() { return {errno, std::generic_category()}; }

void ask_for_packet_info(NativeSocket socket, int family) {
  if (family == AF_INET) return set_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
  set_option(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
}

#ifdef NETCORE_LINUX_CALLS

namespace {

// Not cleared first: a client would pay for all of it to send one datagram.
struct Headers {  // NOLINT(*-member-init)
  mmsghdr* fill(std::span<NativeDatagram> datagrams) {
    for (std::size_t index = 0; index < datagrams.size(); ++index) {
      messages[index] = {.msg_hdr = header_for(datagrams[index], spans[index])};
    }
    return messages.data();
  }

  std::array<mmsghdr, largest_batch> messages;
  std::array<iovec, largest_batch> spans;
};

}  // namespace

NativeSocket open_socket(int family) { return socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0); }

std::size_t receive_datagrams(NativeSocket socket, std::span<NativeDatagram> datagrams) {
  Headers headers;
  const int result = recvmmsg(socket, headers.fill(datagrams), static_cast<unsigned>(datagrams.size()), 0, nullptr);
  const auto count = static_cast<std::size_t>(std::max(result, 0));
  for (std::size_t index = 0; index < count; ++index) {
    datagrams[index].received = headers.messages[index].msg_len;
    datagrams[index].names_local = headers.messages[index].msg_hdr.msg_controllen > 0;
  }
  return count;
}

void send_datagrams(NativeSocket socket, std::span<NativeDatagram> datagrams) {
  Headers headers;
  for (std::span rest{headers.fill(datagrams), datagrams.size()}; !rest.empty();) {
    const int sent = sendmmsg(socket, rest.data(), static_cast<unsigned>(rest.size()), 0);
    rest = rest.subspan(static_cast<std::size_t>(std::max(sent, 1)));
  }
}

#else

NativeSocket open_socket(int family) {
  const int handle = socket(family, SOCK_DGRAM, 0);
  if (handle == no_socket) return handle;
  fcntl(handle, F_SETFL, O_NONBLOCK);
  fcntl(handle, F_SETFD, FD_CLOEXEC);
  return handle;
}

std::size_t receive_datagrams(NativeSocket socket, std::span<NativeDatagram> datagrams) {
  std::size_t count = 0;
  for (NativeDatagram& datagram : datagrams) {
    iovec span{};
    msghdr header = header_for(datagram, span);
    const ssize_t size = recvmsg(socket, &header, 0);
    if (size < 0) break;
    datagram.received = static_cast<std::size_t>(size);
    datagram.names_local = header.msg_controllen > 0;
    ++count;
  }
  return count;
}

void send_datagrams(NativeSocket socket, std::span<NativeDatagram> datagrams) {
  for (NativeDatagram& datagram : datagrams) {
    iovec span{};
    const msghdr header = header_for(datagram, span);
    sendmsg(socket, &header, 0);
  }
}

#endif

}  // namespace netcore::platform
