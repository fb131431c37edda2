#pragma once

#include <emscripten/websocket.h>

#include <functional>
#include <optional>
#include <string>

#include "platform/datagram_queue.hpp"

namespace netcore::platform {

/// Datagrams to and from one server, each as a message of a WebSocket. It dials again whenever it has something to send
/// and no connection.
class Stream {
 public:
  /// The browser calls `deliver` between the page's own calls.
  Stream(std::string url, std::function<void(ByteView)> deliver);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { hang_up(); }

  void send(ByteView datagram);
  void flush();

 private:
  enum class State : std::uint8_t { connecting, open, closing, closed };  // The browser's numbers.

  static bool on_message(int type, const EmscriptenWebSocketMessageEvent* message, void* self);

  [[nodiscard]] State state() const;
  [[nodiscard]] bool is_backed_up() const;
  void dial();
  void hang_up();

  std::string url_;
  std::function<void(ByteView)> deliver_;
  EMSCRIPTEN_WEBSOCKET_T handle_ = 0;
  DatagramQueue outbox_;
  Time next_dial_ = Time::min();
  Time last_sent_{};
  Duration unanswered_{};  // Since the last message came, but for the time in which the page sent nothing.
};

}  // namespace netcore::platform
