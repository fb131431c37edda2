// ENet makes one system call for each datagram. This makes one for dozens, by standing in for two of ENet's functions.
// That touches every user of ENet in the process, so it is a program's choice, and no part of the library.
#pragma once

#include <memory>

namespace server_app {

/// While one exists, ENet's socket calls on its thread are batched. Without NETCORE_BATCH_SOCKETS it does nothing.
class SocketBatch {
 public:
  SocketBatch();
  SocketBatch(const SocketBatch&) = delete;
  SocketBatch& operator=(const SocketBatch&) = delete;
  ~SocketBatch();

  /// Sends what has gathered. Call it before waiting.
  void flush();

  struct Queues;

 private:
  std::unique_ptr<Queues> queues_;
};

}  // namespace server_app
