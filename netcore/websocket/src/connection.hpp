// One TCP connection: a request, and then a file or a WebSocket.
#pragma once

#include <libwebsockets.h>

#include <cstdint>
#include <optional>

#include "netcore/websocket.hpp"
#include "platform/datagram_queue.hpp"
#include "platform/tcp_listener.hpp"
#include "site.hpp"

namespace netcore::websocket {

class Connection {
 public:
  enum class Stage : std::uint8_t { request, response, stream, closing, closed };

  /// What a connection needs of the socket that it belongs to.
  class Owner {
   public:
    [[nodiscard]] virtual Time time() const = 0;
    [[nodiscard]] virtual const Site& site() const = 0;
    /// Whether one more connection from there is within the limit.
    [[nodiscard]] virtual bool has_room_for(const Address& remote) const = 0;
    virtual void deliver(const Path& path, Bytes datagram) = 0;

   protected:
    ~Owner() = default;
  };

  /// `local` tells its path from all others.
  Connection(Owner& owner, lws_vhost* host, TcpListener::Accepted accepted, const Address& local);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(); }

  /// The protocol's callback.
  static int on_event(lws* link, lws_callback_reasons reason, void* session, void* data, std::size_t size) noexcept;

  /// Drops stale datagrams, and closes the connection if it is out of time.
  void expire();
  void send(ByteView datagram);
  /// At once. Not from within a callback.
  void close();

  [[nodiscard]] Stage stage() const { return stage_; }
  [[nodiscard]] bool has_output() const { return stage_ == Stage::response || !outbox_.empty(); }
  [[nodiscard]] int handle() const { return handle_; }
  [[nodiscard]] const Address& remote() const { return path_.remote; }

 private:
  // Each returns whether the connection goes on.
  bool handle_event(lws_callback_reasons reason, void* data, std::size_t size);
  bool take_request(std::string_view path);
  bool take_upgrade(std::string_view protocol);
  bool take_fragment(ByteView fragment);
  bool write_response();
  bool write_datagrams();
  bool write(ByteView bytes, lws_write_protocol kind);

  /// Takes the client's address from a proxy. Returns the answer if the request is refused.
  std::optional<Response> identify_client();
  [[nodiscard]] std::string header(lws_token_indexes name) const;
  void enter(Stage stage);

  Owner& owner_;
  lws* link_ = nullptr;
  int handle_;
  Path path_;
  Stage stage_ = Stage::request;
  Time last_progress_;
  Response response_;  // What is still to be written.
  Bytes message_;      // What has arrived of the next datagram.
  platform::DatagramQueue outbox_;
};

}  // namespace netcore::websocket
