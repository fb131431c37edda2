#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rendezvous/guest_socket.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// Where a client's room may be: at the server that the client was given, at the host of its join code, or at a server
// that one of those has named.
class AddressBook {
 public:
  // `guest` is null without a rendezvous server.
  AddressBook(std::vector<Address> home, std::shared_ptr<GuestSocket> guest)
      : home_{std::move(home)}, guest_{std::move(guest)} {}

  [[nodiscard]] GuestSocket* guest() const { return guest_.get(); }
  // The one that answered last, or that is tried first.
  [[nodiscard]] Address current() const { return current_.value_or(home_.empty() ? Address{} : home_.front()); }
  [[nodiscard]] bool is_tunnelled() const { return guest_ && current_ == guest_->tunnel_address(); }
  // Whether the room may be at another server than the one that last let the client in.
  [[nodiscard]] bool has_others() const { return !others_.empty(); }
  // Of the servers that a trusted one has named, and of the code's host.
  [[nodiscard]] std::vector<PublicKey> vouched_keys() const;

  // Call on each update while a link is needed. True if the join code has led somewhere new.
  bool search(Time now);
  // In the order to try them.
  [[nodiscard]] std::vector<Address> to_dial(Time now) const;
  void note_answer(const Address& address, const std::optional<PublicKey>& key);
  // The server that answered last does not have the room, so the others get a turn.
  void pass_over(Time now);

  // Returns its first address, if it has one that can be used.
  std::optional<Address> add(const ServerPlace& place);
  void set_standby(const std::optional<ServerPlace>& place);
  // The server that answered last has the room.
  void settle();

 private:
  struct Other {
    std::vector<Address> addresses;
    std::optional<PublicKey> key;
    std::optional<JoinCode> code;
  };

  [[nodiscard]] Other look_up(const ServerPlace& place) const;

  std::vector<Address> home_;
  std::optional<PublicKey> home_key_;
  std::shared_ptr<GuestSocket> guest_;
  std::optional<Address> found_;  // by the join code
  std::vector<Other> others_;     // newest first
  std::optional<Other> standby_;  // of the server that answered last

  std::optional<Address> current_;
  std::optional<PublicKey> current_key_;
  bool settled_ = false;
  std::map<Address, Time> passed_over_;  // until then
};

}  // namespace netcore::detail
