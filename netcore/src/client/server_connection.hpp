#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "client/credentials.hpp"
#include "client/dialer.hpp"
#include "netcore/client_options.hpp"
#include "netcore/client_stats.hpp"
#include "netcore/invite.hpp"
#include "netcore/notice.hpp"
#include "security/secure_layer.hpp"
#include "wire/bulk.hpp"

namespace netcore::detail {

// Keeps a link to the server on which the client is logged in, and turns what arrives on it into messages.
// After a second of silence it dials again, and keeps the old link until either answers.
class ServerConnection {
 public:
  struct Ready {};  // a new link, which takes messages from now on
  using Incoming = std::variant<Ready, notice::Out, notice::Warning, ByteView, ServerMessage, BulkMessage>;

  // `transport` may be null, for ENet. `login` names the game.
  ServerConnection(const ClientOptions& options, msg::Login login, std::unique_ptr<Transport> transport,
                   ClientStats& stats);

  void open();
  void close();
  [[nodiscard]] bool is_open() const { return open_; }
  [[nodiscard]] bool is_ready() const { return link_ && ready_; }
  [[nodiscard]] bool is_logged_in() const { return logged_in_; }
  [[nodiscard]] bool is_reconnecting() const { return was_logged_in_ && (dialer_.is_dialing() || !logged_in_); }
  [[nodiscard]] Transport& transport() const { return *transport_; }
  [[nodiscard]] Credentials& credentials() { return credentials_; }
  void set_reliable_live(bool reliable) { reliable_live_ = reliable; }

  // A notice::Out closes the connection. A live packet is valid until the next call.
  std::optional<Incoming> poll(Time now);

  // These do nothing unless it is ready.
  void send(const ClientMessage& message);
  void send_live(ByteView packet);

 private:
  ServerConnection(const ClientOptions& options, const Invite& invite, msg::Login login,
                   std::unique_ptr<Transport> transport, ClientStats& stats);

  std::unique_ptr<Transport> secured(std::unique_ptr<Transport> transport, const ClientOptions& options,
                                     const Invite& invite);
  std::optional<Incoming> handle(const TransportEvent& event);
  std::optional<Incoming> adopt(LinkId link);
  std::optional<Incoming> read(Channel channel, ByteView data);
  std::optional<Incoming> read_control(ServerMessage message);
  std::optional<Incoming> become_ready();
  std::optional<Incoming> wait_for_restart(std::string why);
  std::optional<Incoming> keep_dialing();
  void write(const ClientMessage& message) { transport_->send(*link_, Channel::control, encode(message)); }
  void drop_link();
  notice::Out give_up(Reason reason, std::string text);

  msg::Login login_;
  Duration connect_timeout_;
  Duration reconnect_timeout_;
  ClientStats* stats_;
  const SecureLayer* secure_ = nullptr;  // the transport, if it encrypts
  std::unique_ptr<Transport> transport_;
  Dialer dialer_;
  Credentials credentials_;

  Time now_;
  bool open_ = true;
  std::optional<LinkId> link_;
  bool ready_ = false;
  bool logged_in_ = false;
  bool was_logged_in_ = false;
  bool reliable_live_ = false;
  std::optional<std::string> restart_cause_;  // while the server is known to be restarting
  BulkJoiner joiner_;
  Time patient_until_;
};

}  // namespace netcore::detail
