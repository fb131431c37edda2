#pragma once

#include <concepts>
#include <cstdint>

#include "netcore/types.hpp"

namespace netcore::detail {

template <std::unsigned_integral T>
void put_little_endian(Bytes& out, T value) {
  for (std::size_t byte = 0; byte < sizeof(T); ++byte) out.push_back(static_cast<std::byte>(value >> (8 * byte)));
}

// `bytes` must be long enough.
template <std::unsigned_integral T>
T get_little_endian(ByteView bytes) {
  std::uint64_t value = 0;
  for (std::size_t byte = 0; byte < sizeof(T); ++byte) value |= static_cast<std::uint64_t>(bytes[byte]) << (8 * byte);
  return static_cast<T>(value);
}

}  // namespace netcore::detail
