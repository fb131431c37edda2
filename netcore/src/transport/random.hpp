// The operating system's randomness, through libsodium.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace netcore {

/// Must precede any direct use of libsodium.
void start_sodium();

/// Fit for secrets.
void random_bytes(std::span<std::byte> out);

inline std::uint64_t random_number() {
  std::uint64_t number = 0;
  random_bytes(std::as_writable_bytes(std::span{&number, 1}));
  return number;
}

}  // namespace netcore
