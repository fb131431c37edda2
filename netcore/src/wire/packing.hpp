// Fields as bits: each takes as few as its type allows.
#pragma once

#include "netcore/serialize.hpp"
#include "wire/bits.hpp"

namespace netcore::detail {

constexpr std::uint64_t zigzag(std::int64_t value) {
  return static_cast<std::uint64_t>(value) << 1U ^ (value < 0 ? UINT64_MAX : 0);
}
constexpr std::int64_t unzigzag(std::uint64_t value) {
  return static_cast<std::int64_t>(value >> 1U ^ (0 - (value & 1U)));
}

// Throws std::out_of_range: the program broke a range that it declared.
void check_before_saving(const FieldType& type, std::int64_t value);
// Throws DecodeError.
std::int64_t check_after_loading(const FieldType& type, std::int64_t value);

void write_field(BitWriter& out, const FieldType& type, std::int64_t value);
std::int64_t read_field(BitReader& in, const FieldType& type);

class BitSink final : public FieldSink {
 public:
  explicit BitSink(BitWriter& out) : out_{&out} {}

  void put(const FieldType& type, std::int64_t value) override { write_field(*out_, type, value); }
  void put_bytes(ByteView bytes) override { out_->write_bytes(bytes); }

 private:
  BitWriter* out_;
};

class BitSource final : public FieldSource {
 public:
  explicit BitSource(BitReader& in) : in_{&in} {}

  std::int64_t get(const FieldType& type) override { return read_field(*in_, type); }
  void get_bytes(std::span<std::byte> bytes) override { in_->read_bytes(bytes); }
  [[nodiscard]] std::size_t most_left() const override { return in_->left(); }

 private:
  BitReader* in_;
};

template <class T>
void write_value(BitWriter& out, const T& value) {
  BitSink sink{out};
  saver(value)(sink);
}

template <class T>
T read_value(BitReader& in) {
  T value{};
  BitSource source{in};
  loader(value)(source);
  return value;
}

// Whether a viewer with this clearance would be sent less than all of the value.
bool withholds(Saver value, Audience clearance);

void write_blob(BitWriter& out, ByteView bytes);
Bytes read_blob(BitReader& in);

// One of a sorted list of ids, as its distance from the one before.
void write_next_id(BitWriter& out, EntityId previous, EntityId id);
// The result is never before `previous`.
EntityId read_next_id(BitReader& in, EntityId previous);

}  // namespace netcore::detail
