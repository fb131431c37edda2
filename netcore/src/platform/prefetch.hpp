#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace netcore::platform {

inline void prefetch_line([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  asm volatile("");  // Or g++ takes a function that only prefetches for one with no effect, and drops its calls.
#endif
}

// Starts to load all of some objects into the cache. A server comes back to a player's objects once a tick, finds them
// gone from the cache, and would otherwise wait for each line in turn.
template <class T>
void prefetch_all(std::span<T> objects) {
  constexpr std::size_t cache_line = 64;
  const auto bytes = std::as_bytes(objects);
  for (std::size_t offset = 0; offset < bytes.size(); offset += cache_line) prefetch_line(&bytes[offset]);
  if (!bytes.empty()) prefetch_line(&bytes.back());
}

template <class T>
void prefetch(const T& object) {
  prefetch_all(std::span{&object, 1});
}

// For a queue: where it is taken from, and where it is added to.
template <class T>
void prefetch_ends(const std::vector<T>& queue) {
  prefetch_line(queue.data());
  prefetch_line(queue.data() + queue.size());
}

}  // namespace netcore::platform
