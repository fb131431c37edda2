#include "platform/tcp_listener.hpp"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "platform/native_socket.hpp"

namespace netcore::websocket {
namespace {

using platform::NativeAddress;
using platform::set_option;

constexpr int most_unsent_bytes = 2048;

void make_private_and_nonblocking(int handle) {
  fcntl(handle, F_SETFD, FD_CLOEXEC);
  fcntl(handle, F_SETFL, O_NONBLOCK);
}

std::runtime_error listen_failure(const Address& address, int error) {
  std::string cause = std::generic_category().message(error);
  if (error == EADDRINUSE) cause = "the port is in use";
  if (error == EADDRNOTAVAIL) cause = "this machine has no such address";
  return std::runtime_error{"cannot listen for browsers on " + to_string(address) + ": " + cause};
}

}  // namespace

TcpListener::TcpListener(Address address) : handle_{socket(platform::family_of(address), SOCK_STREAM, 0)} {
  if (handle_ < 0 && errno == EAFNOSUPPORT && address.is_any()) {
    address = {.port = address.port};
    handle_ = socket(AF_INET, SOCK_STREAM, 0);
  }
  if (handle_ < 0) throw listen_failure(address, errno);
  make_private_and_nonblocking(handle_);
  set_option(handle_, SOL_SOCKET, SO_REUSEADDR, 1);
  if (address.ipv6) set_option(handle_, IPPROTO_IPV6, IPV6_V6ONLY, 0);

  NativeAddress place{address, platform::family_of(address)};
  socklen_t size = place.size();
  if (bind(handle_, place.get(), size) != 0 || listen(handle_, SOMAXCONN) != 0) {
    const int error = errno;
    close(handle_);
    throw listen_failure(address, error);
  }
  getsockname(handle_, place.get(), &size);
  address_ = platform::from_native(place.get());
}

TcpListener::~TcpListener() { close(handle_); }

std::optional<TcpListener::Accepted> TcpListener::accept() {
  NativeAddress peer;
  socklen_t size = peer.size();
  const int handle = ::accept(handle_, peer.get(), &size);
  stuck_ = handle < 0 && errno != EAGAIN;
  if (handle < 0) return std::nullopt;
  make_private_and_nonblocking(handle);
  set_option(handle, IPPROTO_TCP, TCP_NODELAY, 1);
  return Accepted{handle, platform::from_native(peer.get())};
}

void close_connection(int handle) { close(handle); }

void keep_send_buffer_short(int handle) {
#ifdef TCP_NOTSENT_LOWAT
  set_option(handle, IPPROTO_TCP, TCP_NOTSENT_LOWAT, most_unsent_bytes);
#else
  set_option(handle, SOL_SOCKET, SO_SNDBUF, 8 * most_unsent_bytes);  // This also counts what is in flight.
#endif
}

}  // namespace netcore::websocket
