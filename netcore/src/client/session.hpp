#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <variant>

#include "client/context.hpp"
#include "wire/bulk.hpp"

namespace netcore::detail {

// Keeps a link to the server, and turns what arrives on it into messages.
//
// ENet's own retries back off for many seconds. So after a second of silence this opens a fresh connection twice a
// second, and keeps the old one until either answers.
class Session {
 public:
  struct Opened {};  // a new link, on which the greeting has been sent
  using Incoming = std::variant<Opened, notice::Out, ByteView, ServerMessage, BulkMessage>;

  Session(ClientContext& context, std::unique_ptr<Transport> transport);

  void open();
  void close();
  [[nodiscard]] bool is_open() const { return open_; }
  [[nodiscard]] bool has_link() const { return link_.has_value(); }
  [[nodiscard]] bool is_logged_in() const { return logged_in_; }
  [[nodiscard]] bool is_reconnecting() const { return was_logged_in_ && (dialing_since_ || !logged_in_); }
  [[nodiscard]] Transport& transport() const { return *transport_; }

  // A notice::Out closes the session. A live packet is valid until the next call.
  std::optional<Incoming> poll();

  // These do nothing without a link.
  void send(const ClientMessage& message);
  void send_live(ByteView packet);

 private:
  std::optional<Incoming> handle(const TransportEvent& event);
  std::optional<Incoming> read(Channel channel, ByteView data);
  std::optional<Incoming> keep_dialing();
  void adopt(LinkId link);
  void stop_dialing();
  notice::Out give_up(Reason reason, std::string text);

  ClientContext* context_;
  Address server_;
  std::unique_ptr<Transport> transport_;
  bool open_ = true;
  std::optional<LinkId> link_;
  bool logged_in_ = false;
  bool was_logged_in_ = false;
  BulkJoiner joiner_;

  Time patient_until_;
  std::deque<LinkId> attempts_;
  std::optional<Time> dialing_since_;
  Time next_dial_;
};

}  // namespace netcore::detail
