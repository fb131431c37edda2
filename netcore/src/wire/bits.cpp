#include "wire/bits.hpp"

namespace netcore::detail {
namespace {

constexpr unsigned wide_width_bits = 6;

// The top bit of a number is known from its width, so it is not sent.
std::uint64_t read_below_top(BitReader& in, std::uint64_t width) {
  if (width == 0) return 0;
  if (width > 64) fail_to_decode("a number is too large");
  const auto rest = static_cast<unsigned>(width - 1);
  return std::uint64_t{1} << rest | in.read(rest);
}

void write_below_top(BitWriter& out, std::uint64_t value) {
  if (value > 1) out.write(value, width_of(value) - 1);
}

}  // namespace

void BitWriter::write_small(std::uint64_t value, unsigned free_bits) {
  const std::uint64_t shifted = value + (std::uint64_t{1} << free_bits);
  const unsigned zeros = width_of(shifted) - 1 - free_bits;
  const unsigned below_top = zeros + free_bits;
  if (zeros + 1 + below_top <= 64) return write((shifted << 1U | 1U) << zeros, zeros + 1 + below_top);
  write(std::uint64_t{1} << zeros, zeros + 1);
  write(shifted, below_top);
}

std::uint64_t BitReader::read_small(unsigned free_bits) {
  const auto zeros = static_cast<unsigned>(std::countr_zero(peek()));
  if (zeros > 32) fail_to_decode(left() > 32 ? "a number is too large" : "the data ends too soon");
  read(zeros + 1);
  return read_below_top(*this, zeros + 1 + free_bits) - (std::uint64_t{1} << free_bits);
}

void BitWriter::write_natural(std::uint64_t value) {
  write_small(width_of(value));
  write_below_top(*this, value);
}

std::uint64_t BitReader::read_natural() { return read_below_top(*this, read_small()); }

std::size_t BitReader::read_count(std::size_t most) {
  const std::uint64_t count = read_natural();
  if (count > most) fail_to_decode("a count is too large");
  return static_cast<std::size_t>(count);
}

void BitWriter::write_wide(std::uint64_t value) {
  write(width_of(value), wide_width_bits);
  write_below_top(*this, value);
}

std::uint64_t BitReader::read_wide() { return read_below_top(*this, read(wide_width_bits)); }

void BitWriter::write_bytes(ByteView bytes) { append(BitReader{bytes}); }

void BitReader::read_bytes(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t count = std::min<std::size_t>(bytes.size(), 7);
    const std::uint64_t word = read(static_cast<unsigned>(count * 8));
    std::memcpy(bytes.data(), &word, count);
    bytes = bytes.subspan(count);
  }
}

std::uint64_t BitReader::peek_near_end() const {
  std::uint64_t word = 0;
  for (std::size_t at = bytes_.size(); at > position_ / 8; --at) {
    word = word << 8U | std::to_integer<unsigned>(bytes_[at - 1]);
  }
  return word >> (position_ % 8);
}

std::uint64_t BitReader::read_in_halves(unsigned count) {
  const std::uint64_t low = read(32);
  return low | read(count - 32) << 32U;
}

void BitWriter::write_slowly(std::uint64_t value, unsigned count) {
  if (count > word_bits) {
    write(value, 32);
    return write(value >> 32U, count - 32);
  }
  buffer_.resize(std::max<std::size_t>(24, buffer_.size() * 2));
  write(value, count);
}

void BitWriter::append(BitReader bits) {
  const std::size_t needed = (size_ + bits.left()) / 8 + sizeof(std::uint64_t);
  if (needed > buffer_.size()) buffer_.resize(std::max(needed, buffer_.size() * 2));
  std::byte* next = &buffer_[size_ / 8];
  const auto shift = static_cast<unsigned>(size_ % 8);
  size_ += bits.left();

  // Seven bytes at a time. What the shift pushes into the eighth starts the next word.
  for (std::uint64_t word = low_bits(std::to_integer<unsigned>(*next), shift); bits.left() > 0; word >>= word_bits) {
    word |= bits.read(static_cast<unsigned>(std::min<std::size_t>(bits.left(), word_bits))) << shift;
    std::memcpy(next, &word, sizeof word);
    next += 7;
  }
}

Packed BitReader::read_packed(std::size_t bits) {
  if (bits > left()) fail_to_decode("the data ends too soon");
  Packed packed{.bits = bits};
  while (bits > 0) {
    const auto count = static_cast<unsigned>(std::min<std::size_t>(bits, 8));
    packed.bytes.push_back(static_cast<char>(read(count)));
    bits -= count;
  }
  return packed;
}

void BitReader::expect_end() const {
  if (left() >= 8 || low_bits(peek(), static_cast<unsigned>(left())) != 0) fail_to_decode("data is left over");
}

void BitWriter::shrink_to_fit() {
  buffer_.resize(size_ / 8 + sizeof(std::uint64_t));
  buffer_.shrink_to_fit();
}

}  // namespace netcore::detail
