#pragma once

#include <array>
#include <cstdint>

namespace netcore::detail {

// SipHash-2-4. Without the key, no number of results tells anything of another.
std::uint64_t keyed_hash(const std::array<std::uint64_t, 2>& key, const std::array<std::uint64_t, 2>& message);

}  // namespace netcore::detail
