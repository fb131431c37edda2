#include "server_app/socket_batch.hpp"

#ifdef NETCORE_BATCH_SOCKETS

#include <dlfcn.h>
#include <enet/enet.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <span>
#include <utility>

namespace server_app {
namespace {

constexpr unsigned batch_size = 64;

// Datagrams of one socket, laid out as sendmmsg and recvmmsg want them.
struct Slots {
  // The extra cache line keeps the slots' first bytes from all competing for one set of the cache.
  using Payload = std::array<char, ENET_PROTOCOL_MAXIMUM_MTU + 64>;

  Slots() {
    for (unsigned slot = 0; slot < batch_size; ++slot) {
      spans[slot] = {payloads[slot].data(), sizeof(Payload)};
      headers[slot].msg_hdr = {
          .msg_name = &addresses[slot], .msg_namelen = sizeof(sockaddr_in), .msg_iov = &spans[slot], .msg_iovlen = 1};
    }
  }

  ENetSocket socket = ENET_SOCKET_NULL;
  unsigned used = 0;
  std::array<mmsghdr, batch_size> headers{};
  std::array<iovec, batch_size> spans{};
  std::array<sockaddr_in, batch_size> addresses{};
  std::array<Payload, batch_size> payloads{};
};

class Outbox : Slots {
 public:
  int add(ENetSocket from, const ENetAddress& to, std::span<const ENetBuffer> pieces) {
    if (used == batch_size || from != socket) flush();
    socket = from;
    std::size_t size = 0;
    for (const ENetBuffer& piece : pieces) {
      if (piece.dataLength > sizeof(Payload) - size) return -1;
      std::copy_n(static_cast<const char*>(piece.data), piece.dataLength, payloads[used].data() + size);
      size += piece.dataLength;
    }
    spans[used].iov_len = size;
    addresses[used++] = {.sin_family = AF_INET, .sin_port = htons(to.port), .sin_addr = {to.host}};
    return static_cast<int>(size);
  }

  // A datagram that the system refuses is lost, as on any network, and must not take those behind it along.
  void flush() {
    for (unsigned done = 0; done < used;) {
      done += static_cast<unsigned>(std::max(1, sendmmsg(socket, &headers[done], used - done, MSG_NOSIGNAL)));
    }
    used = 0;
  }
};

class Inbox : Slots {
 public:
  [[nodiscard]] bool can_serve(ENetSocket asking) const { return next_ == used || asking == socket; }

  // As ENet's own: the datagram's size, 0 if none waits, -1 for an error or one that is too large.
  int take(ENetSocket from, ENetAddress& sender, const ENetBuffer& buffer) {
    // ENet then hands each message on before it reads the next, and its packets reuse the same warm memory.
    if (std::exchange(pause_, false)) return 0;
    if (next_ == used) {
      const int count = recvmmsg(from, headers.data(), batch_size, MSG_DONTWAIT, nullptr);
      if (count <= 0) return errno == EWOULDBLOCK ? 0 : -1;
      socket = from;
      used = static_cast<unsigned>(count);
      next_ = 0;
    }
    const unsigned slot = next_++;
    const unsigned size = headers[slot].msg_len;
    // ENet would read an empty datagram as "none waits", and leave the rest of the batch lying.
    if (size == 0 || size > buffer.dataLength) return -1;
    std::memcpy(buffer.data, payloads[slot].data(), size);
    sender = {addresses[slot].sin_addr.s_addr, ntohs(addresses[slot].sin_port)};
    pause_ = true;
    return static_cast<int>(size);
  }

 private:
  unsigned next_ = 0;
  bool pause_ = false;
};

thread_local SocketBatch::Queues* active = nullptr;

template <class Function>
Function* from_enet(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

struct SocketBatch::Queues {
  Outbox outbox;
  Inbox inbox;
};

SocketBatch::SocketBatch() : queues_{std::make_unique<Queues>()} { active = queues_.get(); }

SocketBatch::~SocketBatch() {
  flush();
  active = nullptr;
}

void SocketBatch::flush() { queues_->outbox.flush(); }

}  // namespace server_app

// The dynamic linker prefers these two to the shared library's own. enet.h declares them with other parameter names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int enet_socket_send(ENetSocket socket, const ENetAddress* to, const ENetBuffer* pieces, size_t count) {
  using namespace server_app;
  if (active && to) return active->outbox.add(socket, *to, {pieces, count});
  static const auto unbatched = from_enet<decltype(enet_socket_send)>("enet_socket_send");
  return unbatched(socket, to, pieces, count);
}

int enet_socket_receive(ENetSocket socket, ENetAddress* sender, ENetBuffer* buffers, size_t count) {
  using namespace server_app;
  if (active && sender && count == 1 && active->inbox.can_serve(socket)) {
    return active->inbox.take(socket, *sender, *buffers);
  }
  static const auto unbatched = from_enet<decltype(enet_socket_receive)>("enet_socket_receive");
  return unbatched(socket, sender, buffers, count);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#else

namespace server_app {

struct SocketBatch::Queues {};

SocketBatch::SocketBatch() = default;
SocketBatch::~SocketBatch() = default;
void SocketBatch::flush() {}

}  // namespace server_app

#endif
