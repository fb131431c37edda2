// C libraries spell a byte `unsigned char`.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "netcore/types.hpp"

namespace netcore {

inline const unsigned char* raw(ByteView bytes) {
  return static_cast<const unsigned char*>(static_cast<const void*>(bytes.data()));
}

inline unsigned char* writable_raw(std::span<std::byte> bytes) {
  return static_cast<unsigned char*>(static_cast<void*>(bytes.data()));
}

/// The bytes of a key, a text or any other flat container.
template <class Container>
ByteView view_of(const Container& container) {
  return std::as_bytes(std::span{container});
}

}  // namespace netcore
