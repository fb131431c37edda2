// A bad network between real sockets.
#pragma once

#include <cstdint>
#include <memory>

#include "netcore/link.hpp"
#include "netcore/socket.hpp"

namespace netcore {

/// A socket on a bad link, for `ClientOptions::socket`: `up` is what it sends. Datagrams move only when it is updated
/// or flushed.
class SimulatedSocket final : public DatagramSocket {
 public:
  SimulatedSocket(std::shared_ptr<DatagramSocket> inner, const LinkConditions& conditions, std::uint64_t seed = 1);
  ~SimulatedSocket() override;

  /// Datagrams that are on their way keep their times, but a cut loses them.
  void set_conditions(const LinkConditions& conditions);

  void update(Time now) override;
  std::optional<Received> receive() override;
  void send(const Path& path, ByteView bytes) override;
  void flush() override;
  void prepare_wait(WaitSet& set) const override;
  [[nodiscard]] Address address() const override { return inner_->address(); }

 private:
  class Direction;

  std::shared_ptr<DatagramSocket> inner_;
  LinkConditions conditions_;
  std::unique_ptr<Direction> up_;
  std::unique_ptr<Direction> down_;
  Time now_;
};

/// A UDP relay: clients connect to `address()` instead of the server. It lies beneath ENet, so connects, resends and
/// acknowledgements suffer too. It has no thread: datagrams move only in `update`, so call that after each flush and
/// before each receive, or the time between the calls adds to the delay.
///
/// Each client has a socket toward the server and faults of its own. A client that is silent for a minute is
/// forgotten; at most 1,024 are served at once.
class LinkSimulator {
 public:
  /// Throws std::runtime_error if no socket can be opened.
  LinkSimulator(Address server, LinkConditions conditions, std::uint64_t seed = 1);
  LinkSimulator(LinkSimulator&& other) noexcept;
  LinkSimulator& operator=(LinkSimulator&& other) noexcept;
  ~LinkSimulator();

  /// On loopback.
  [[nodiscard]] Address address() const;

  /// Datagrams that are on their way keep their times, but a cut loses them.
  void set_conditions(const LinkConditions& conditions);
  [[nodiscard]] const LinkConditions& conditions() const;

  void update(Time now);
  /// When the next datagram that is held falls due; `Time::max()` if there is none.
  [[nodiscard]] Time next_due() const;

 private:
  class Relay;
  std::unique_ptr<Relay> relay_;
};

}  // namespace netcore
