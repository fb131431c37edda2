#pragma once

#include <deque>
#include <optional>

#include "connection/address_book.hpp"

namespace netcore::detail {

// Connects to a server. ENet's own retries back off for many seconds, so this opens a fresh connection twice a second,
// to each address in the book in turn, until one answers.
class Dialer {
 public:
  Dialer(Transport& transport, AddressBook& book) : transport_{&transport}, book_{&book} {}

  [[nodiscard]] bool is_dialing() const { return updated_at_.has_value(); }
  // Since the dialing began, but for the time in which the program gave no update.
  [[nodiscard]] Duration waited() const { return waited_; }

  // Begins to dial, or goes on. While a link is being tried, time passes but no other is opened.
  void update(Time now, bool needs_link);
  // The next `update` opens no link until its turn.
  void pause(Time now);
  // The address, if this is one of its links. The others are then dropped.
  std::optional<Address> take(LinkId link);
  [[nodiscard]] bool owns(LinkId link) const;
  void stop();

 private:
  struct Attempt {
    LinkId link{};
    Address address;
  };

  void drop_attempts();

  Transport* transport_;
  AddressBook* book_;
  std::size_t next_address_ = 0;
  std::deque<Attempt> attempts_;
  std::optional<Time> updated_at_;
  Duration waited_{};
  Time next_dial_ = Time::min();
};

}  // namespace netcore::detail
