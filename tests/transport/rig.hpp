// A client and a server, in memory or on loopback, with all that they hear written down.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "netcore/link_simulator.hpp"
#include "netcore/memory_network.hpp"
#include "platform/udp_socket.hpp"
#include "transport/enet_transport.hpp"
#include "transport/link_rules.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::test {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

inline constexpr Address any_loopback_port{.host = loopback_host};
inline constexpr Address memory_server{.host = 0x0a000001, .port = default_port};

std::string text_of(ByteView bytes);
/// "0", "1" and so on, each padded to `size`.
Texts numbered(int count, std::size_t size = 0);

/// A UDP socket that sends at once.
class PlainSocket {
 public:
  struct Arrival {
    Address from;
    Bytes bytes;
  };

  explicit PlainSocket(Address address = any_loopback_port) : socket_{address} {}

  void send(Address to, ByteView bytes);
  /// None if nothing comes within `limit`.
  std::optional<Arrival> receive(Duration limit = {});
  [[nodiscard]] Address address() const { return socket_.address(); }

 private:
  platform::UdpSocket socket_;
};

struct End {
  std::unique_ptr<Transport> transport;
  std::vector<LinkId> links;  ///< In the order that they connected.
  Texts closings;             ///< The fault of each `closed`.
  std::array<Texts, channel_count> inbox;
  bool frozen = false;

  Transport* operator->() const { return transport.get(); }
  [[nodiscard]] LinkId link() const { return links.at(links.size() - 1); }
  [[nodiscard]] const Texts& got(Channel channel) const { return inbox.at(index_of(channel)); }
  void send(Channel channel, const std::string& text) const { transport->send(link(), channel, view_of(text)); }
  void step(Time now);
};

enum class Medium : std::uint8_t { memory, udp };

class Rig {
 public:
  explicit Rig(Medium medium, LinkConditions conditions = {}, EnetOptions options = {}, std::uint64_t seed = 1);

  void encrypt(const SecretKey& key, std::optional<PublicKey> pin = {});
  /// Returns once both ends have the link.
  void connect();
  void set(const LinkConditions& conditions);

  void step();
  void run(Duration duration);
  /// Throws if the condition does not come true within a limit that no passing test comes near.
  void run_until(const std::function<bool()>& condition);
  /// Moves the time that the transports are told.
  void skip(Duration duration) { skipped_ += duration; }

  [[nodiscard]] Time time() const { return (simulator_ ? now() : Time{}) + skipped_; }
  [[nodiscard]] Address target() const { return simulator_ ? simulator_->address() : memory_server; }

  MemoryNetwork network;
  End server;
  End client;
  std::function<void()> each_step;

 private:
  std::optional<LinkSimulator> simulator_;
  Duration skipped_{};
};

}  // namespace netcore::test
