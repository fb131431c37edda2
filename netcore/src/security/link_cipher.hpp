// Seals and opens the messages of one link, once its handshake is done.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>

#include "security/noise.hpp"
#include "transport/link_rules.hpp"

namespace netcore {

/// Which of the recent live messages have arrived.
class ReplayWindow {
 public:
  static constexpr std::size_t size = 256;

  /// The counter with these low bits that is nearest to the newest, unless it was seen or is too old to tell.
  [[nodiscard]] std::optional<std::uint64_t> fresh_counter(std::uint16_t low_bits) const;
  /// Only for a message that has proved authentic.
  void mark(std::uint64_t counter);

 private:
  std::uint64_t next_ = 0;
  std::bitset<size> seen_;  ///< Bit 0 is for `next_ - 1`.
};

/// A nonce is the channel in the top byte and that channel's counter below. A live message starts with the low 16
/// bits of its counter; reliable ones arrive in order, so both ends just count.
class LinkCipher {
 public:
  static constexpr std::size_t counter_size = 2;
  static constexpr std::size_t max_overhead = counter_size + noise::tag_size;
  static_assert(max_overhead <= sealing_allowance);

  explicit LinkCipher(const noise::SessionKeys& keys) : keys_(keys) {}

  /// `buffer` must hold the message and `max_overhead`.
  ByteView seal(Channel channel, ByteView message, std::span<std::byte> buffer);
  /// None for a message that is altered, replayed or over its channel's limit. `buffer` must hold that limit.
  std::optional<ByteView> open(Channel channel, ByteView sealed, std::span<std::byte> buffer);

 private:
  noise::SessionKeys keys_;
  std::array<std::uint64_t, channel_count> sent_{};
  std::array<std::uint64_t, channel_count> received_{};
  ReplayWindow window_;
};

}  // namespace netcore
