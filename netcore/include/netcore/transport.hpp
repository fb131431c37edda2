// How bytes get from one machine to another. A game only needs this header to replace the default, ENet.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netcore/types.hpp"

namespace netcore {

inline constexpr std::uint16_t default_port = 7777;

struct Ipv6 {
  std::array<std::uint8_t, 16> bytes{};
  std::uint32_t zone = 0;  ///< The interface that a link-local address is on.

  friend constexpr auto operator<=>(const Ipv6&, const Ipv6&) = default;
};

/// An IPv4 or IPv6 address, and a UDP port.
struct Address {
  std::uint32_t host = 0;  ///< For IPv4, in host byte order. Unused if there is an `ipv6`.
  std::uint16_t port = 0;
  std::optional<Ipv6> ipv6 = {};

  [[nodiscard]] constexpr bool is_loopback() const {
    return ipv6 ? ipv6->bytes == decltype(Ipv6::bytes){0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}
                : host >> 24U == 127;
  }
  /// 0.0.0.0 or `::`. To listen there is to listen on every address, and to dial it is to dial this machine.
  [[nodiscard]] constexpr bool is_any() const { return ipv6 ? *ipv6 == Ipv6{} : host == 0; }
  friend constexpr auto operator<=>(const Address&, const Address&) = default;
};

/// Reads "HOST" or "HOST:PORT". The host is a name, an IPv4 address, or an IPv6 address, which needs brackets before a
/// port: "[::1]:7777". Only looking up a name blocks. Gives all of a name's addresses, those of IPv4 first.
/// Throws std::invalid_argument for text of another form, std::runtime_error for an unknown host.
std::vector<Address> resolve_all(std::string_view text, std::uint16_t port_if_none = default_port);
/// The first of `resolve_all`.
Address resolve(std::string_view text, std::uint16_t port_if_none = default_port);
/// As `resolve` reads it.
std::string to_string(Address address);

/// What limits "per address" count by: an IPv4 address, or an IPv6 /64, since one subscriber has all of that.
struct Origin {
  bool is_ipv6 = false;
  std::uint64_t prefix = 0;

  friend constexpr auto operator<=>(Origin, Origin) = default;
};

Origin origin_of(Address address);

enum class Channel : std::uint8_t {
  live,     ///< Unreliable and unordered, at most `max_live_size` bytes a message.
  control,  ///< Reliable and in order, at most `max_reliable_size` bytes a message.
  history,  ///< The same as `control`, but neither waits for the other.
};

inline constexpr std::size_t max_live_size = 1170;  ///< 1,200 bytes once encrypted.
inline constexpr std::size_t max_reliable_size = 16384;

/// One connection. A later one has a higher id.
enum class LinkId : std::uint64_t {};

struct TransportEvent {
  enum class Kind : std::uint8_t { connected, received, closed };

  Kind kind = Kind::received;
  LinkId link{};
  Channel channel = Channel::live;
  ByteView data;           ///< For `received`; valid until the next `poll` or `update`.
  std::string_view fault;  ///< For `closed`: why trying again cannot help (a wrong key). Empty otherwise.
};

/// Totals since the transport opened. Bytes are those on the wire, IP and UDP headers included.
struct Traffic {
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t datagrams_sent = 0;
  std::uint64_t datagrams_received = 0;
  std::uint64_t rejected = 0;  ///< Oversized, altered or replayed, or past a rate limit.
};

/// Calls that name a link that is gone do nothing. Any call may be made between two calls of `poll`.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  /// Starts to connect. A `connected` event follows, or `closed`, or nothing: the caller keeps its own time limit.
  virtual LinkId connect(Address address) = 0;
  /// Ends a link once its reliable messages have arrived, or after a few seconds. No event follows.
  virtual void close(LinkId link) = 0;
  /// Ends a link at once. No event follows, and the other end may not hear of it.
  virtual void drop(LinkId link) = 0;

  /// Blocks until something may have arrived, for at most `limit`.
  virtual void wait(Duration limit) = 0;
  /// Tells the time. Call `poll` after it until there is nothing more.
  virtual void update(Time now) = 0;
  virtual std::optional<TransportEvent> poll() = 0;

  /// Queues a message until `flush`. Throws std::length_error if it is too large for the channel.
  virtual void send(LinkId link, Channel channel, ByteView message) = 0;
  virtual void flush() = 0;

  /// Bytes of reliable messages that the other end has not acknowledged yet.
  [[nodiscard]] virtual std::size_t backlog(LinkId link) const = 0;
  /// Whether a link that was given to `close` is still delivering.
  [[nodiscard]] virtual bool closing() const = 0;
  [[nodiscard]] virtual Address remote_address(LinkId link) const = 0;
  [[nodiscard]] virtual Address local_address() const = 0;
  [[nodiscard]] virtual Traffic traffic() const = 0;
};

/// A server's public key, which a client can pin.
using PublicKey = std::array<std::uint8_t, 32>;
/// What makes a server the same server after a restart: its public key and its seat tokens derive from this.
using SecretKey = std::array<std::uint8_t, 32>;

}  // namespace netcore
