#include "connection.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "headers.hpp"

namespace netcore::websocket {
namespace {

constexpr std::size_t largest_write = 32768;
constexpr Duration request_timeout = std::chrono::seconds{5};
constexpr Duration idle_timeout = std::chrono::seconds{30};

ByteView bytes_in(std::string_view text) { return std::as_bytes(std::span{text}); }

}  // namespace

Connection::Connection(Owner& owner, lws_vhost* host, TcpListener::Accepted accepted, const Address& local)
    : owner_{owner},
      link_{lws_adopt_socket_vhost(host, accepted.handle)},  // It closes the handle if it fails.
      handle_{accepted.handle},
      path_{accepted.peer, local},
      last_progress_{owner.time()} {
  if (link_ != nullptr) {
    lws_set_opaque_user_data(link_, this);
  } else {
    enter(Stage::closed);
  }
}

int Connection::on_event(lws* link, lws_callback_reasons reason, void* /*session*/, void* data,
                         std::size_t size) noexcept {
  auto* self = static_cast<Connection*>(link != nullptr ? lws_get_opaque_user_data(link) : nullptr);
  if (self == nullptr || self->handle_event(reason, data, size)) return 0;
  self->enter(Stage::closing);
  return -1;
}

bool Connection::handle_event(lws_callback_reasons reason, void* data, std::size_t size) {
  switch (reason) {
    case LWS_CALLBACK_HTTP: return take_request({static_cast<const char*>(data), size});
    case LWS_CALLBACK_HTTP_WRITEABLE: return write_response();
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return take_upgrade(static_cast<const char*>(data));
    case LWS_CALLBACK_ESTABLISHED:
      keep_send_buffer_short(handle_);
      enter(Stage::stream);
      return true;
    case LWS_CALLBACK_RECEIVE: return take_fragment({static_cast<const std::byte*>(data), size});
    case LWS_CALLBACK_SERVER_WRITEABLE: return write_datagrams();
    case LWS_CALLBACK_RAW_ADOPT: return false;  // The method CONNECT leads here.
    case LWS_CALLBACK_WSI_DESTROY:
      link_ = nullptr;
      enter(Stage::closed);
      return true;
    default: return true;
  }
}

std::string Connection::header(lws_token_indexes name) const {
  std::string value(static_cast<std::size_t>(lws_hdr_total_length(link_, name)) + 2, '\0');
  const int size = lws_hdr_copy(link_, value.data(), static_cast<int>(value.size()), name);
  value.resize(static_cast<std::size_t>(std::max(size, 0)));
  return value;
}

std::optional<Response> Connection::identify_client() {
  const std::string forwarded = header(WSI_TOKEN_X_FORWARDED_FOR);
  if (!remote().is_loopback()) return std::nullopt;
  if (forwarded.empty()) {
    // Or any page that this machine's browser opens could reach a private server, and be exempt from its limits.
    const std::string origin = header(WSI_TOKEN_ORIGIN);
    if (origin.empty() || is_local_origin(origin)) return std::nullopt;
    return refusal("403 Forbidden", "That page is not this machine's. A reverse proxy must send X-Forwarded-For.\n");
  }

  std::optional<Address> client = forwarded_address(forwarded);
  if (!client) return refusal("400 Bad Request", "X-Forwarded-For does not end in an IP address.\n");
  if (!owner_.has_room_for(*client)) return refusal("429 Too Many Requests", "Too many connections from you.\n");
  client->port = remote().port;  // The proxy's, which no other connection has.
  path_.remote = *client;
  return std::nullopt;
}

bool Connection::take_request(std::string_view path) {
  if (stage_ != Stage::request) return false;
  const bool head_only = lws_hdr_total_length(link_, WSI_TOKEN_HEAD_URI) > 0;
  if (!head_only && lws_hdr_total_length(link_, WSI_TOKEN_GET_URI) == 0) {
    write(bytes_in(refusal("501 Not Implemented", "").head), LWS_WRITE_HTTP_HEADERS);
    return false;
  }
  const std::optional<Response> refused = identify_client();
  response_ = refused ? *refused
                      : owner_.site().answer({std::string{path}, header(WSI_TOKEN_HTTP_ACCEPT_ENCODING),
                                              header(WSI_TOKEN_HTTP_IF_NONE_MATCH)});
  if (head_only) response_.body = {};
  enter(Stage::response);
  lws_set_timeout(link_, NO_PENDING_TIMEOUT, 0);
  lws_callback_on_writable(link_);
  return write(bytes_in(response_.head), LWS_WRITE_HTTP_HEADERS);
}

bool Connection::take_upgrade(std::string_view protocol) {
  if (stage_ != Stage::request || protocol.starts_with('h') || protocol.starts_with('H')) return false;  // HTTP/2
  const std::optional<Response> refused = identify_client();
  if (refused) write(bytes_in(refused->head + std::string{refused->body}), LWS_WRITE_HTTP_HEADERS);
  return !refused;
}

bool Connection::take_fragment(ByteView fragment) {
  const bool fits = message_.size() + fragment.size() <= max_datagram_size &&
                    lws_remaining_packet_payload(link_) <= max_datagram_size - message_.size() - fragment.size();
  if (!fits || lws_frame_is_binary(link_) == 0) {
    lws_close_reason(link_, fits ? LWS_CLOSE_STATUS_UNACCEPTABLE_OPCODE : LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, nullptr,
                     0);
    return false;
  }
  if (stage_ != Stage::stream) return true;
  message_.insert(message_.end(), fragment.begin(), fragment.end());
  if (lws_is_final_fragment(link_) == 0) return true;
  last_progress_ = owner_.time();
  owner_.deliver(path_, std::exchange(message_, {}));
  return true;
}

bool Connection::write_response() {
  if (response_.body.empty()) return false;
  last_progress_ = owner_.time();
  lws_callback_on_writable(link_);
  const std::string_view piece = response_.body.substr(0, largest_write);
  response_.body.remove_prefix(piece.size());
  return write(bytes_in(piece), LWS_WRITE_HTTP);
}

bool Connection::write_datagrams() {
  while (!outbox_.empty()) {
    if (!write(outbox_.pop(), LWS_WRITE_BINARY)) return false;
    if (!outbox_.empty() && lws_send_pipe_choked(link_) != 0) {
      lws_callback_on_writable(link_);
      break;
    }
  }
  return true;
}

// libwebsockets puts a frame's header in front of the bytes.
bool Connection::write(ByteView bytes, lws_write_protocol kind) {
  std::vector<unsigned char> buffer(LWS_PRE + bytes.size());
  std::ranges::copy(bytes, std::as_writable_bytes(std::span{buffer}).begin() + LWS_PRE);
  return lws_write(link_, buffer.data() + LWS_PRE, bytes.size(), kind) >= 0;
}

void Connection::send(ByteView datagram) {
  if (stage_ != Stage::stream) return;
  outbox_.push(datagram, owner_.time());
  lws_callback_on_writable(link_);
}

void Connection::expire() {
  outbox_.drop_stale(owner_.time());
  const bool is_served = stage_ == Stage::response || stage_ == Stage::stream;
  if (owner_.time() - last_progress_ > (is_served ? idle_timeout : request_timeout)) close();
}

void Connection::close() {
  if (link_ == nullptr) return;
  lws_set_opaque_user_data(link_, nullptr);
  lws_set_timeout(std::exchange(link_, nullptr), PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
  enter(Stage::closed);
}

void Connection::enter(Stage stage) {
  if (stage <= stage_) return;
  stage_ = stage;
  last_progress_ = owner_.time();
  outbox_ = {};
}

}  // namespace netcore::websocket
