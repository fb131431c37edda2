// Streams of bits, least significant first.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "netcore/detail/fields.hpp"

namespace netcore::detail {

static_assert(std::endian::native == std::endian::little, "bit streams move whole words at a time");

// The most bits that one load or store of eight bytes moves, wherever they start.
inline constexpr unsigned word_bits = 56;

constexpr std::size_t bytes_for(std::size_t bits) { return (bits + 7) / 8; }
constexpr unsigned width_of(std::uint64_t value) { return static_cast<unsigned>(std::bit_width(value)); }
constexpr std::uint64_t low_bits(std::uint64_t value, unsigned count) {
  return count >= 64 ? value : value & ((std::uint64_t{1} << count) - 1);
}

// The number nearest to `reference` that ends in these bits.
constexpr std::int64_t widen(std::uint64_t bits, unsigned count, std::int64_t reference) {
  const std::int64_t half = std::int64_t{1} << (count - 1);
  const auto lowest = static_cast<std::uint64_t>(reference - half);
  return static_cast<std::int64_t>(lowest + low_bits(bits - lowest, count));
}

// Throws DecodeError when it runs out. It does not own its bytes.
class BitReader {
 public:
  BitReader() = default;
  explicit BitReader(ByteView bytes) : bytes_{bytes}, end_{bytes.size() * 8} {}
  BitReader(ByteView bytes, std::size_t begin, std::size_t end) : bytes_{bytes}, position_{begin}, end_{end} {}
  explicit BitReader(const Packed& packed) : BitReader{std::as_bytes(std::span{packed.bytes}), 0, packed.bits} {}

  [[gnu::always_inline]] std::uint64_t read(unsigned count) {
    if (count > left()) fail_to_decode("the data ends too soon");
    if (count > word_bits) return read_in_halves(count);
    const std::uint64_t value = low_bits(peek(), count);
    position_ += count;
    return value;
  }

  bool read_flag() { return read(1) != 0; }
  std::uint64_t read_small(unsigned free_bits = 0);
  std::uint64_t read_natural();
  // A natural number that is known to be at most `most`.
  std::size_t read_count(std::size_t most);
  std::uint64_t read_wide();
  void read_bytes(std::span<std::byte> bytes);
  Packed read_packed(std::size_t bits);
  // Throws unless only the padding of the last byte is left.
  void expect_end() const;

  // A reader of only the next `bits`, which must be there.
  [[nodiscard]] BitReader first(std::size_t bits) const { return {bytes_, position_, position_ + bits}; }
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t left() const { return end_ - position_; }

 private:
  [[nodiscard]] std::uint64_t peek() const {
    const std::size_t first = position_ / 8;
    std::uint64_t word = 0;
    if (first + sizeof word > bytes_.size()) return peek_near_end();
    std::memcpy(&word, bytes_.data() + first, sizeof word);
    return word >> (position_ % 8);
  }
  [[nodiscard]] std::uint64_t peek_near_end() const;
  std::uint64_t read_in_halves(unsigned count);

  ByteView bytes_;
  std::size_t position_ = 0;
  std::size_t end_ = 0;
};

class BitWriter {
 public:
  [[gnu::always_inline]] void write(std::uint64_t value, unsigned count) {
    const std::size_t first = size_ / 8;
    if (count > word_bits || first + sizeof value > buffer_.size()) return write_slowly(value, count);
    const auto used = static_cast<unsigned>(size_ % 8);
    const std::uint64_t kept = low_bits(std::to_integer<unsigned>(buffer_[first]), used);
    const std::uint64_t word = kept | low_bits(value, count) << used;
    std::memcpy(&buffer_[first], &word, sizeof word);
    size_ += count;
  }

  void write_flag(bool flag) { write(flag ? 1 : 0, 1); }
  // Exp-Golomb, for numbers under 2^32 that are mostly under 2^free_bits.
  void write_small(std::uint64_t value, unsigned free_bits = 0);
  // Any number: its width as a small number, then its bits. Zero takes one bit.
  void write_natural(std::uint64_t value);
  // For numbers under 2^63 that are rarely small: the width in six bits, then the bits.
  void write_wide(std::uint64_t value);
  void write_bytes(ByteView bytes);
  void append(BitReader bits);

  void clear() { size_ = 0; }
  void shrink_to_fit();

  [[nodiscard]] std::size_t size() const { return size_; }
  // Padded with zeros to a whole byte.
  [[nodiscard]] ByteView bytes() const { return {buffer_.data(), bytes_for(size_)}; }
  [[nodiscard]] BitReader reader() const { return {buffer_, 0, size_}; }
  [[nodiscard]] BitReader reader(std::size_t begin, std::size_t end) const { return {buffer_, begin, end}; }
  [[nodiscard]] Bytes to_bytes() const { return {bytes().begin(), bytes().end()}; }
  [[nodiscard]] Packed to_packed() const { return reader().read_packed(size_); }

 private:
  void write_slowly(std::uint64_t value, unsigned count);

  Bytes buffer_;
  std::size_t size_ = 0;
};

}  // namespace netcore::detail
