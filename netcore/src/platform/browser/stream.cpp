#include "platform/browser/stream.hpp"

#include <algorithm>
#include <utility>

#include "netcore/socket.hpp"

namespace netcore::platform {
namespace {

constexpr std::size_t most_buffered_bytes = 8192;
constexpr Duration redial_interval = std::chrono::milliseconds{400};
// After a change of network a connection is dead, but TCP would take minutes to say so.
constexpr Duration longest_unanswered = std::chrono::seconds{6};
constexpr Duration longest_counted_gap = std::chrono::seconds{1};

}  // namespace

Stream::Stream(std::string url, std::function<void(ByteView)> deliver)
    : url_{std::move(url)}, deliver_{std::move(deliver)} {}

void Stream::send(ByteView datagram) {
  const Time time = now();
  unanswered_ += std::min(time - std::exchange(last_sent_, time), longest_counted_gap);
  if ((state() > State::open || unanswered_ > longest_unanswered) && time >= next_dial_) dial();
  outbox_.push(datagram, time);
}

void Stream::flush() {
  outbox_.drop_stale(now());
  while (!outbox_.empty() && state() == State::open && !is_backed_up()) {
    Bytes datagram = outbox_.pop();
    emscripten_websocket_send_binary(handle_, datagram.data(), datagram.size());
  }
}

bool Stream::on_message(int /*type*/, const EmscriptenWebSocketMessageEvent* message, void* self) {
  Stream& stream = *static_cast<Stream*>(self);
  stream.unanswered_ = {};
  if (!message->isText && message->numBytes <= max_datagram_size) {
    stream.deliver_(std::as_bytes(std::span{message->data, message->numBytes}));
  }
  return true;
}

Stream::State Stream::state() const {
  auto state = static_cast<unsigned short>(State::closed);
  if (handle_ > 0) emscripten_websocket_get_ready_state(handle_, &state);
  return static_cast<State>(state);
}

bool Stream::is_backed_up() const {
  std::size_t buffered = 0;
  emscripten_websocket_get_buffered_amount(handle_, &buffered);
  return buffered > most_buffered_bytes;
}

void Stream::dial() {
  hang_up();
  EmscriptenWebSocketCreateAttributes attributes{.url = url_.c_str()};
  handle_ = emscripten_websocket_new(&attributes);
  if (handle_ > 0) emscripten_websocket_set_onmessage_callback(handle_, this, on_message);
  unanswered_ = {};
  next_dial_ = now() + redial_interval;
}

// The browser still sends what it has taken.
void Stream::hang_up() {
  constexpr unsigned short normal_closure = 1000;
  if (handle_ <= 0) return;
  emscripten_websocket_close(handle_, normal_closure, "");
  emscripten_websocket_delete(std::exchange(handle_, 0));
}

}  // namespace netcore::platform
