#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "netcore/transport.hpp"

namespace netcore::detail {

// Connects to a server. ENet's own retries back off for many seconds, so this opens a fresh connection twice a second,
// to each of the server's addresses in turn, until one answers.
class Dialer {
 public:
  Dialer(Transport& transport, std::vector<Address> addresses)
      : transport_{&transport}, addresses_{std::move(addresses)} {}

  // The one that answered last.
  [[nodiscard]] Address address() const { return addresses_.front(); }
  [[nodiscard]] bool is_dialing() const { return updated_at_.has_value(); }
  // Since the dialing began, but for the time in which the program gave no update.
  [[nodiscard]] Duration waited() const { return waited_; }

  // Begins to dial, or goes on. While a link is being tried, time passes but no other is opened.
  void update(Time now, bool needs_link);
  // The next `update` opens no link until its turn.
  void pause(Time now);
  // Whether this is one of its links. The others are then dropped.
  bool take(LinkId link);
  [[nodiscard]] bool owns(LinkId link) const;
  void stop();

 private:
  struct Attempt {
    LinkId link{};
    Address address;
  };

  void drop_attempts();

  Transport* transport_;
  std::vector<Address> addresses_;
  std::size_t next_address_ = 0;
  std::deque<Attempt> attempts_;
  std::optional<Time> updated_at_;
  Duration waited_{};
  Time next_dial_ = Time::min();
};

}  // namespace netcore::detail
