// netcore accepts connections itself, since libwebsockets would show neither its sockets, which the server must sleep
// on, nor a connection before it has spent memory on it.
#pragma once

#include <optional>

#include "netcore/transport.hpp"

namespace netcore::websocket {

class TcpListener {
 public:
  struct Accepted {
    int handle = -1;  ///< The caller's to close. It never blocks.
    Address peer;
  };

  /// Throws std::runtime_error with the cause.
  explicit TcpListener(Address address);
  TcpListener(const TcpListener&) = delete;
  TcpListener& operator=(const TcpListener&) = delete;
  ~TcpListener();

  std::optional<Accepted> accept();
  /// Whether the last `accept` left a connection waiting, as when the process may open no more files.
  [[nodiscard]] bool is_stuck() const { return stuck_; }
  [[nodiscard]] int handle() const { return handle_; }
  [[nodiscard]] Address address() const { return address_; }

 private:
  int handle_ = -1;
  Address address_;
  bool stuck_ = false;
};

void close_connection(int handle);
/// Has the system take only a few datagrams that it cannot send yet, since what it has taken cannot be dropped.
void keep_send_buffer_short(int handle);

}  // namespace netcore::websocket
