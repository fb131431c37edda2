// Whatever a client is sent, it neither crashes, throws nor hangs.

#include <cstddef>
#include <cstdint>

#include "fuzz/scenes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::play(fuzz::End::client, std::as_bytes(std::span{data, size}));
  return 0;
}
