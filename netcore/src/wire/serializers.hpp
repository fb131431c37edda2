// How the library's public structs are stored and sent.
#pragma once

#include "netcore/room.hpp"
#include "netcore/transport.hpp"
#include "wire/packing.hpp"

namespace netcore::detail {

// Up to a century, so that adding one to a Time cannot overflow.
inline constexpr FieldType milliseconds_type{FieldKind::natural, 0, 3'155'760'000'000};

// Wrappers, as an overload for Duration itself would clash with cereal's in a game that includes that.
struct InMilliseconds {
  Duration* duration;

  void serialize(Writer& writer) const {
    const std::int64_t milliseconds = std::chrono::ceil<std::chrono::milliseconds>(*duration).count();
    writer.sink().put(milliseconds_type, std::clamp(milliseconds, milliseconds_type.low, milliseconds_type.high));
  }
  void serialize(Reader& reader) const {
    *duration = std::chrono::milliseconds{reader.source().get(milliseconds_type)};
  }
};

struct MaybeInMilliseconds {
  std::optional<Duration>* duration;

  template <class Archive>
  void serialize(Archive& archive) const {
    Duration value = duration->value_or(Duration{});
    bool present = duration->has_value();
    archive(present);
    if (present) archive(InMilliseconds{&value});
    if constexpr (Archive::is_loading::value) *duration = present ? std::optional{value} : std::nullopt;
  }
};

inline InMilliseconds in_milliseconds(Duration& duration) { return {&duration}; }
inline MaybeInMilliseconds in_milliseconds(std::optional<Duration>& duration) { return {&duration}; }

// A zone means nothing on another machine.
void serialize(auto& archive, Ipv6& address) { archive(address.bytes); }
void serialize(auto& archive, Address& address) {
  archive(address.ipv6, address.port);
  if (!address.ipv6) archive(address.host);
}

void serialize(auto& archive, Packed& packed) {
  archive(packed.bytes, field("bits", packed.bits, 0, max_input_size * 8));
  if (bytes_for(packed.bits) != packed.bytes.size()) fail_to_decode("an input's size is wrong");
}

// All but the password. Journals hold this form.
void serialize(auto& archive, RoomOptions& options) {
  archive(options.tick_rate, options.size, options.spectators,
          field("modes", options.modes, Mode::frame, Mode::automatic), in_milliseconds(options.seat_expiry),
          in_milliseconds(options.room_expiry), in_milliseconds(options.input_wait));
}

inline auto mode_field(Mode& mode) { return field("mode", mode, Mode::frame, Mode::both); }

}  // namespace netcore::detail
