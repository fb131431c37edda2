// All that one end of a match hears, as bytes that a test can keep and a fuzzer can change.
//
// Each step starts with a byte that gives its kind and one of four links. A message goes on with its length, in two
// bytes, and its content. Any bytes at all are a script.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "netcore/transport.hpp"

namespace test_support {

using netcore::Bytes;
using netcore::ByteView;
using netcore::LinkId;

/// Time passes in beats, with one `update` each.
inline constexpr std::chrono::milliseconds beat{25};

/// Appends all that passes through a real transport to `script`. Its owner must update it once a beat.
std::unique_ptr<netcore::Transport> recording(std::unique_ptr<netcore::Transport> transport, Bytes& script);

/// Plays a script, and keeps every promise of a real transport whatever the script says.
class ScriptedTransport : public netcore::Transport {
 public:
  enum class End : std::uint8_t { server, client };

  explicit ScriptedTransport(End end) : end_{end} {}

  /// Takes the steps up to the next pause from `script`, and returns the pause's length: one beat, or else long enough
  /// for time limits to pass. The script must outlive the next `update`.
  netcore::Duration queue_beat(ByteView& script);

  LinkId connect(netcore::Address /*address*/) override;
  void close(LinkId link) override { drop(link); }
  void drop(LinkId link) override;
  void wait(netcore::Duration /*limit*/) override {}
  void update(netcore::Time /*now*/) override {}
  std::optional<netcore::TransportEvent> poll() override;
  void send(LinkId /*link*/, netcore::Channel channel, ByteView message) override;
  void flush() override {}

  [[nodiscard]] std::size_t backlog(LinkId /*link*/) const override { return 0; }
  [[nodiscard]] bool closing() const override { return false; }
  [[nodiscard]] netcore::Address remote_address(LinkId /*link*/) const override { return {0x0A000002, 1}; }
  [[nodiscard]] netcore::Address local_address() const override { return {0x0A000001, 1}; }
  [[nodiscard]] netcore::Traffic traffic() const override { return {}; }

  static constexpr std::size_t slots = 4;

 private:
  struct Step {
    netcore::TransportEvent event;
    std::size_t slot = 0;
  };

  struct Link {
    LinkId id{};  ///< None while the slot is free.
    bool connected = false;
  };

  /// Whether a real transport could report this now.
  bool admit(Step& step);

  End end_;
  std::array<Link, slots> links_;
  std::uint64_t last_id_ = 0;
  std::deque<Step> steps_;
  Bytes message_;
};

}  // namespace test_support
