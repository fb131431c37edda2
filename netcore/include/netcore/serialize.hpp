// Each of a game's types has one cereal `serialize` function. The wire format, deltas, hashes, replays and diffs
// all come from it:
//
//   template <class Archive>
//   void serialize(Archive& archive) {
//     archive(netcore::field("position", position), netcore::field("health", health, 0, 100));
//   }
//
// Numbers, enums, std::string, std::vector, std::array, std::bitset, std::optional and std::variant work as they are.
// For std::vector<bool> and other standard types include cereal's header. Values nest at most 64 deep, and what a
// client sends at most 32.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include "netcore/detail/archive.hpp"
#include "netcore/detail/std_types.hpp"
#include "netcore/types.hpp"

namespace netcore {

/// Bytes that do not hold a value of the type that was asked for.
class DecodeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

template <class T>
struct Ranged {
  T* value;
  FieldType type;

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, type, *value);
  }
};

template <class... Fields>
struct Private {
  Audience audience;
  std::tuple<Fields...> fields;

  template <class Archive>
  void serialize(Archive& archive) {
    if (admits(archive, audience)) std::apply(archive, fields);
  }
};

struct RawBytes {
  std::span<std::byte> bytes;

  void serialize(Writer& writer) const { writer.sink().put_bytes(bytes); }
  void serialize(Reader& reader) const { reader.source().get_bytes(bytes); }
};

}  // namespace detail

/// Names a field for desync reports and errors. The name is not sent.
template <class T>
auto field(const char* name, T& value) {
  return cereal::make_nvp(name, value);
}

/// A whole number or an enum from `low` to `high`, in just the bits that takes. Saving a value outside the range
/// throws std::out_of_range, which names the field; one that arrives outside it is refused.
template <class T>
requires(std::is_integral_v<T> || std::is_enum_v<T>) auto field(const char* name, T& value, std::type_identity_t<T> low,
                                                                std::type_identity_t<T> high) {
  const detail::FieldType type{detail::FieldKind::ranged, static_cast<std::int64_t>(low),
                               static_cast<std::int64_t>(high)};
  return cereal::make_nvp(name, detail::Ranged<T>{&value, type});
}

/// Fields that only an entity's owner, its team or nobody is sent:
/// `archive(field("x", x), only_for(Audience::owner, field("ammo", ammo), field("hand", hand)))`. Other state clients
/// hold default values in their place. `Shared` has no owner, and an event carries only the fields that its whole
/// audience may see. `Settings` cannot have any. What is stored is the same with and without it.
template <class... Fields>
detail::Private<Fields...> only_for(Audience audience, Fields&&... fields) {
  return {audience, {std::forward<Fields>(fields)...}};
}

/// A plain struct as it lies in memory: `archive(netcore::raw_bytes(*this))`. Nothing in it is checked, diffs give
/// offsets in place of names, and all machines must share its layout and byte order.
template <class T>
detail::RawBytes raw_bytes(T& value) {
  static_assert(std::has_unique_object_representations_v<T>,
                "raw_bytes needs a plain struct with no padding and no floats: equal values must have equal bytes");
  return {std::as_writable_bytes(std::span{&value, 1})};
}

/// Packs a value, to store it. Throws std::length_error if it nests deeper than 64.
template <class T>
Bytes to_bytes(const T& value) {
  return detail::pack_bytes(detail::saver(value));
}

/// Throws DecodeError unless `bytes` hold exactly one T.
template <class T>
T from_bytes(ByteView bytes) {
  T value{};
  detail::unpack(bytes, detail::loader(value));
  return value;
}

/// Counts the presses of a button, for an `Input`. Unlike a bool, it keeps a tap that is shorter than a tick, and
/// does not fire again when the server repeats an input. Read it with `Frame::presses`.
class Presses {
 public:
  static constexpr int cycle = 16;

  constexpr void press() { count_ = static_cast<std::uint8_t>((count_ + 1) % cycle); }
  [[nodiscard]] constexpr int since(Presses earlier) const { return (count_ + cycle - earlier.count_) % cycle; }

  friend constexpr bool operator==(Presses, Presses) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    detail::transfer(archive, {detail::FieldKind::presses, 0, cycle - 1}, count_);
  }

 private:
  std::uint8_t count_ = 0;
};

/// `Presses` that each carry a value, such as the weapon or the point that was aimed at. It is the value at the press,
/// whatever the player does before the tick. The input holds those of the last `kept` presses, so if more than that
/// reach the server in one tick, the oldest are dropped.
template <class Data, int kept = 2>
class PressesWith {
  static_assert(kept >= 1 && kept < Presses::cycle, "PressesWith<Data, kept> keeps 1 to 15 presses");

 public:
  constexpr void press(Data data) {
    count_.press();
    for (std::size_t at = 1; at < data_.size(); ++at) data_[at - 1] = std::move(data_[at]);
    data_.back() = std::move(data);
  }

  /// All that it holds, for the game's `valid`. Before `kept` presses, some are `Data{}`.
  [[nodiscard]] constexpr std::span<const Data> data() const { return data_; }
  /// Oldest first. It points into this object.
  [[nodiscard]] constexpr std::span<const Data> since(const PressesWith& earlier) const {
    const int presses = count_.since(earlier.count_);
    return std::span<const Data>{data_}.last(static_cast<std::size_t>(presses < kept ? presses : kept));
  }

  friend constexpr bool operator==(const PressesWith&, const PressesWith&) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("count", count_));
    for (Data& data : data_) archive(field("data", data));
  }

 private:
  Presses count_;
  std::array<Data, static_cast<std::size_t>(kept)> data_{};
};

template <class Archive>
void serialize(Archive& archive, Tick& tick) {
  // The bound leaves room for arithmetic on any tick that arrives.
  detail::transfer(archive, {detail::FieldKind::natural, 0, INT64_MAX / 1024 / 1024}, tick.value);
}

template <class Archive>
void serialize(Archive& archive, PlayerId& player) {
  archive(player.value);
}

template <class Archive>
void serialize(Archive& archive, EntityId& id) {
  archive(field("spawner", id.spawner), field("serial", id.serial));
}

}  // namespace netcore
