#include "transport/random.hpp"

#include <sodium.h>

#include <stdexcept>

namespace netcore {

void start_sodium() {
  if (sodium_init() < 0) throw std::runtime_error("libsodium could not start");
}

void random_bytes(std::span<std::byte> out) {
  start_sodium();
  if (!out.empty()) randombytes_buf(out.data(), out.size());
}

}  // namespace netcore
