#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "connection/credentials.hpp"
#include "connection/dialer.hpp"
#include "netcore/client_options.hpp"
#include "netcore/client_stats.hpp"
#include "netcore/invite.hpp"
#include "netcore/notice.hpp"
#include "security/secure_layer.hpp"
#include "wire/bulk.hpp"

namespace netcore::detail {

// Keeps a link to the server on which the client is logged in, and turns what arrives on it into messages.
// After a second of silence it dials again, and keeps the old link until either answers. It follows its room to
// another server, where it is sent or where the room's standby is.
class ServerConnection {
 public:
  struct Ready {};  // a new link, which takes messages from now on
  using Incoming = std::variant<Ready, notice::Out, notice::Warning, ByteView, ServerMessage, BulkMessage>;

  // `transport` may be null, for ENet. `login` names the game.
  ServerConnection(const ClientOptions& options, msg::Login login, std::unique_ptr<Transport> transport,
                   ClientStats& stats);
  ServerConnection(const ServerConnection&) = delete;
  ServerConnection& operator=(const ServerConnection&) = delete;

  void open();
  void close();
  [[nodiscard]] bool is_open() const { return open_; }
  [[nodiscard]] bool is_ready() const { return link_ && ready_; }
  [[nodiscard]] bool is_logged_in() const { return logged_in_; }
  [[nodiscard]] bool is_reconnecting() const { return was_logged_in_ && (dialer_.is_dialing() || !logged_in_); }
  [[nodiscard]] Transport& transport() const { return *transport_; }
  [[nodiscard]] Credentials& credentials() { return credentials_; }
  [[nodiscard]] Address address() const { return book_.current(); }
  [[nodiscard]] std::optional<PublicKey> server_key() const { return credentials_.server_key(); }
  [[nodiscard]] std::size_t backlog() const { return link_ ? transport_->backlog(*link_) : 0; }
  // Sets what leads to the server that answered last.
  void describe(ClientOptions& options) const;

  // Whether the server of this link may be another than the one that last let the client in.
  [[nodiscard]] bool may_have_moved() const { return book_.has_others(); }
  // What the old server gave its clients to bring.
  [[nodiscard]] std::uint64_t handover() const { return handover_; }
  // For a moment after the room has moved as planned, which the player is not meant to notice.
  [[nodiscard]] bool is_changing_over() const { return now_ < changing_over_until_; }
  // Call once the server of this link has shown that it has the room.
  void settle();
  // Starts afresh, and from now on dials only the server that answered last.
  void keep_to_last_server();

  void set_reliable_live(bool reliable) { reliable_live_ = reliable; }

  // A notice::Out closes the connection. A live packet is valid until the next call.
  std::optional<Incoming> poll(Time now);

  // These do nothing unless it is ready.
  void send(const ClientMessage& message);
  void send_live(ByteView packet);

 private:
  ServerConnection(const ClientOptions& options, const Invite& invite, msg::Login login,
                   std::unique_ptr<Transport> transport, ClientStats& stats);

  // To the server that the room is about to move to.
  struct Spare {
    LinkId link{};
    Address address;
    bool connected = false;
  };

  std::unique_ptr<Transport> secured(std::unique_ptr<Transport> transport, const ClientOptions& options,
                                     const Invite& invite);
  void update_pins();
  void handle_spare(const TransportEvent& event);
  void drop_spare();
  std::optional<Incoming> follow(const msg::Redirect& redirect);
  std::optional<Incoming> handle(const TransportEvent& event);
  std::optional<Incoming> adopt(LinkId link, const Address& address);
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
  SecureLayer* secure_ = nullptr;  // the transport, if it encrypts
  std::optional<PublicKey> pin_;
  std::shared_ptr<GuestSocket> guest_;  // null without a rendezvous server
  std::unique_ptr<Transport> transport_;
  AddressBook book_;
  Dialer dialer_{*transport_, book_};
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

  std::optional<Spare> spare_;
  std::uint64_t handover_ = 0;
  std::optional<Time> sent_on_at_;  // since when servers have answered, but none has had the room
  Time changing_over_until_ = Time::min();
};

}  // namespace netcore::detail
