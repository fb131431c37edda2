#include "platform/native_socket.hpp"

namespace netcore::platform {
namespace {

WSAMSG message_for(NativeDatagram& datagram, WSABUF& span) {
  span = {static_cast<ULONG>(datagram.payload.size()), static_cast<char*>(static_cast<void*>(datagram.payload.data()))};
  return {.name = datagram.remote.get(),
          .namelen = datagram.remote.size(),
          .lpBuffers = &span,
          .dwBufferCount = 1,
          .Control = {datagram.local.size(), datagram.local.get()}};
}

// No library exports it.
LPFN_WSARECVMSG find_receive_message(NativeSocket socket) {
  GUID id = WSAID_WSARECVMSG;
  LPFN_WSARECVMSG function = nullptr;
  DWORD size = 0;
  WSAIoctl(socket, SIO_GET_EXTENSION_FUNCTION_POINTER, &id, sizeof id, static_cast<void*>(&function), sizeof function,
           &size, nullptr, nullptr);
  return function;
}

}  // namespace

// It is never stopped, as the destructor of a game's static object may still close a socket.
void start_sockets() {
  [[maybe_unused]] static const int started = [] {
    WSADATA unused{};
    return WSAStartup(MAKEWORD(2, 2), &unused);
  }();
}

NativeSocket open_socket(int family) {
  start_sockets();
  const SOCKET socket =
      WSASocketW(family, SOCK_DGRAM, IPPROTO_UDP, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
  if (socket == no_socket) return socket;
  u_long never_blocks = 1;
  ioctlsocket(socket, static_cast<long>(FIONBIO), &never_blocks);
  // Or another program could bind the same port, and take the datagrams.
  set_option(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
  // Or each datagram to a player who has gone would come back as an error of the next receive.
  BOOL reports_resets = FALSE;
  DWORD size = 0;
  WSAIoctl(socket, SIO_UDP_CONNRESET, &reports_resets, sizeof reports_resets, nullptr, 0, &size, nullptr, nullptr);
  return socket;
}

void close_socket(NativeSocket socket) { closesocket(socket); }

std::error_code socket_error() {
  switch (WSAGetLastError()) {
    case WSAEACCES:  // Windows has no privileged ports: another program, or the system, has reserved this one.
    case WSAEADDRINUSE: return make_error_code(std::errc::address_in_use);
    case WSAEADDRNOTAVAIL: return make_error_code(std::errc::address_not_available);
    case WSAEAFNOSUPPORT: return make_error_code(std::errc::address_family_not_supported);
    default: return last_error();
  }
}

void ask_for_packet_info(NativeSocket socket, int family) {
  if (family == AF_INET6) set_option(socket, IPPROTO_IPV6, IPV6_PKTINFO, 1);
  set_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
}

std::size_t receive_datagrams(NativeSocket socket, std::span<NativeDatagram> datagrams) {
  static const auto receive_message = find_receive_message(socket);
  std::size_t count = 0;
  for (NativeDatagram& datagram : datagrams) {
    WSABUF span{};
    WSAMSG message = message_for(datagram, span);
    DWORD size = 0;
    if (receive_message(socket, &message, &size, nullptr, nullptr) != 0) {
      if (WSAGetLastError() != WSAEMSGSIZE) break;
      size = span.len;  // It was cut to fit.
    }
    datagram.received = size;
    datagram.names_local = message.Control.len > 0;
    ++count;
  }
  return count;
}

void send_datagrams(NativeSocket socket, std::span<NativeDatagram> datagrams) {
  for (NativeDatagram& datagram : datagrams) {
    WSABUF span{};
    WSAMSG message = message_for(datagram, span);
    message.Control.len = WSA_CMSGHDR_ALIGN(message.Control.len);
    DWORD size = 0;
    WSASendMsg(socket, &message, 0, &size, nullptr, nullptr);
  }
}

}  // namespace netcore::platform
