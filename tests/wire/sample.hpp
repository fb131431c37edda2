#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "netcore/fixed.hpp"
#include "netcore/serialize.hpp"

namespace wire_test {

using namespace netcore;
using namespace netcore::detail;

// One field of every kind, and several whose shape can change.
struct Sample {
  bool flag = false;
  int ranged = 0;
  std::int8_t tiny = 0;
  std::uint64_t huge = 0;
  std::int64_t negative = 0;
  Fixed fixed;
  float single = 0;
  double twice = 0;
  std::string text;
  std::vector<std::int32_t> list;
  std::optional<std::uint16_t> maybe;
  std::variant<std::uint8_t, std::string, Fixed> either;
  std::array<char, 2> pair{};

  friend bool operator==(const Sample&, const Sample&) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(flag, field("ranged", ranged, -3, 12), tiny, text, huge, negative, list, fixed, maybe, single, either,
            twice, pair);
  }
};

inline Bytes bytes_of(const std::vector<std::uint8_t>& numbers) {
  const ByteView view = std::as_bytes(std::span{numbers});
  return {view.begin(), view.end()};
}

}  // namespace wire_test
