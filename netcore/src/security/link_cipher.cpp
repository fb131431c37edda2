#include "security/link_cipher.hpp"

namespace netcore {
namespace {

// A counter cannot reach the top byte: that would take 2,000 years at a million messages a second.
std::uint64_t nonce_of(Channel channel, std::uint64_t counter) {
  return std::uint64_t{index_of(channel)} << 56U | counter;
}

std::size_t prefix_size(Channel channel) { return channel == Channel::live ? LinkCipher::counter_size : 0; }

}  // namespace

std::optional<std::uint64_t> ReplayWindow::fresh_counter(std::uint16_t low_bits) const {
  const auto ahead = static_cast<std::int16_t>(low_bits - static_cast<std::uint16_t>(next_));
  if (ahead >= 0) return next_ + static_cast<std::uint64_t>(ahead);
  const auto behind = static_cast<std::size_t>(-ahead);
  if (behind > next_ || behind > size || seen_[behind - 1]) return std::nullopt;
  return next_ - behind;
}

void ReplayWindow::mark(std::uint64_t counter) {
  if (counter >= next_) {
    seen_ <<= static_cast<std::size_t>(counter + 1 - next_);
    next_ = counter + 1;
  }
  seen_.set(static_cast<std::size_t>(next_ - 1 - counter));
}

ByteView LinkCipher::seal(Channel channel, ByteView message, std::span<std::byte> buffer) {
  const std::uint64_t counter = sent_.at(index_of(channel))++;
  const std::span<std::byte> sealed = buffer.first(prefix_size(channel) + message.size() + noise::tag_size);
  if (channel == Channel::live) {
    sealed[0] = static_cast<std::byte>(counter);
    sealed[1] = static_cast<std::byte>(counter >> 8U);
  }
  noise::encrypt(keys_.sending, nonce_of(channel, counter), {}, message, sealed.subspan(prefix_size(channel)));
  return sealed;
}

std::optional<ByteView> LinkCipher::open(Channel channel, ByteView sealed, std::span<std::byte> buffer) {
  const std::size_t overhead = prefix_size(channel) + noise::tag_size;
  if (sealed.size() < overhead || sealed.size() > overhead + size_limit(channel)) return std::nullopt;

  std::optional<std::uint64_t> counter = received_.at(index_of(channel));
  if (channel == Channel::live) {
    const unsigned low_bits = std::to_integer<unsigned>(sealed[0]) | std::to_integer<unsigned>(sealed[1]) << 8U;
    counter = window_.fresh_counter(static_cast<std::uint16_t>(low_bits));
  }
  const std::span<std::byte> plain = buffer.first(sealed.size() - overhead);
  const ByteView body = sealed.subspan(prefix_size(channel));
  if (!counter || !noise::decrypt(keys_.receiving, nonce_of(channel, *counter), {}, body, plain)) return std::nullopt;

  ++received_.at(index_of(channel));
  if (channel == Channel::live) window_.mark(*counter);
  return plain;
}

}  // namespace netcore
