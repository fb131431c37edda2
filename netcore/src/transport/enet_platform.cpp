#include "transport/enet_platform.hpp"

#include <enet/enet.h>

#include <cstring>
#include <span>
#include <utility>

#ifdef NETCORE_SHARES_ENET
#include "platform/posix/shadowed.hpp"

// The dynamic linker prefers netcore's functions to the library's own, so they get every other user's calls too.
#define NETCORE_PASS_ON_IF_FOREIGN(function, ...)                                             \
  if (netcore::current_io == nullptr) {                                                       \
    static auto* const original = netcore::platform::shadowed<decltype(function)>(#function); \
    return original(__VA_ARGS__);                                                             \
  }
#else
// This copy of ENet has names of its own, and no other user.
#define NETCORE_PASS_ON_IF_FOREIGN(function, ...)
#endif

namespace netcore {
namespace {

// ENet passes no context to its clock, so the context goes with the thread.
thread_local EnetIo* current_io = nullptr;

}  // namespace

EnetScope::EnetScope(EnetIo& io) { current_io = &io; }
EnetScope::~EnetScope() { current_io = nullptr; }

}  // namespace netcore

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#ifdef NETCORE_SHARES_ENET
#pragma GCC visibility push(default)
#endif

enet_uint32 enet_time_get() {
  NETCORE_PASS_ON_IF_FOREIGN(enet_time_get, )
  return netcore::current_io->milliseconds;
}

int enet_socket_send([[maybe_unused]] ENetSocket socket, [[maybe_unused]] const ENetAddress* to,
                     const ENetBuffer* pieces, size_t count) {
  NETCORE_PASS_ON_IF_FOREIGN(enet_socket_send, socket, to, pieces, count)
  netcore::EnetIo& io = *netcore::current_io;
  const std::size_t start = io.outgoing.size();
  for (const ENetBuffer& piece : std::span{pieces, count}) {
    const netcore::ByteView bytes{static_cast<const std::byte*>(piece.data), piece.dataLength};
    io.outgoing.insert(io.outgoing.end(), bytes.begin(), bytes.end());
  }
  return static_cast<int>(io.outgoing_sizes.emplace_back(io.outgoing.size() - start));
}

// With nothing to read it reports an error, which ends ENet's call at once. After "nothing waits", ENet would go on to
// send an acknowledgement for each datagram by itself.
int enet_socket_receive([[maybe_unused]] ENetSocket socket, ENetAddress* from, ENetBuffer* buffers,
                        [[maybe_unused]] size_t count) {
  NETCORE_PASS_ON_IF_FOREIGN(enet_socket_receive, socket, from, buffers, count)
  const netcore::ByteView datagram = std::exchange(netcore::current_io->incoming, {});
  if (datagram.empty() || datagram.size() > buffers->dataLength) return -1;
  std::memcpy(buffers->data, datagram.data(), datagram.size());
  *from = {};
  return static_cast<int>(datagram.size());
}

ENetSocket enet_socket_create([[maybe_unused]] ENetSocketType type) {
  NETCORE_PASS_ON_IF_FOREIGN(enet_socket_create, type)
  netcore::current_io->attached = true;
  return 0;
}

void enet_socket_destroy([[maybe_unused]] ENetSocket socket) { NETCORE_PASS_ON_IF_FOREIGN(enet_socket_destroy, socket) }

int enet_socket_set_option([[maybe_unused]] ENetSocket socket, [[maybe_unused]] ENetSocketOption option,
                           [[maybe_unused]] int value) {
  NETCORE_PASS_ON_IF_FOREIGN(enet_socket_set_option, socket, option, value)
  return 0;
}

#ifdef NETCORE_SHARES_ENET
#pragma GCC visibility pop
#else
// Only the linker needs these: netcore's hosts neither bind nor wait, and are seeded before each connect.
int enet_initialize() { return 0; }
int enet_socket_bind(ENetSocket /*socket*/, const ENetAddress* /*address*/) { return -1; }
int enet_socket_get_address(ENetSocket /*socket*/, ENetAddress* /*address*/) { return -1; }
int enet_socket_wait(ENetSocket /*socket*/, enet_uint32* /*condition*/, enet_uint32 /*timeout*/) { return -1; }
enet_uint32 enet_host_random_seed() { return 0; }
#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
