// The operating system's randomness, through libsodium.
#pragma once

#include <sodium.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>

namespace netcore {

/// Must precede any direct use of libsodium.
inline void start_sodium() {
  if (sodium_init() < 0) throw std::runtime_error("libsodium could not start");
}

/// Fit for secrets.
inline void random_bytes(std::span<std::byte> out) {
  start_sodium();
  if (!out.empty()) randombytes_buf(out.data(), out.size());
}

inline std::uint64_t random_number() {
  std::uint64_t number = 0;
  random_bytes(std::as_writable_bytes(std::span{&number, 1}));
  return number;
}

}  // namespace netcore
