// How the library's public structs are stored and sent.
#pragma once

#include "netcore/room.hpp"
#include "wire/packing.hpp"

namespace netcore::detail {

// Up to a century, so that adding one to a Time cannot overflow.
inline constexpr FieldType milliseconds_type{FieldKind::natural, 0, 3'155'760'000'000};

inline void save(Writer& writer, const Duration& duration) {
  const std::int64_t milliseconds = std::chrono::ceil<std::chrono::milliseconds>(duration).count();
  writer.sink().put(milliseconds_type, std::clamp(milliseconds, milliseconds_type.low, milliseconds_type.high));
}

inline void load(Reader& reader, Duration& duration) {
  duration = std::chrono::milliseconds{reader.source().get(milliseconds_type)};
}

inline auto mode_field(Mode& mode) { return field("mode", mode, Mode::frame, Mode::both); }

}  // namespace netcore::detail
