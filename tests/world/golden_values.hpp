// A run of the value types that must end alike on every processor. scripts/check-determinism plays it too.
#pragma once

#include "netcore/dice.hpp"
#include "netcore/values.hpp"
#include "world/keyframe.hpp"

namespace golden_values {

inline constexpr std::uint32_t expected = 898398268;

inline std::uint32_t play() {
  using namespace netcore;
  Dice dice{2};
  const auto number = [&] { return dice.between(-500'000, 500'000) / 1024.0; };
  Rotation rotation;
  QuantizedVec3<-500, 500, 1000> place;
  std::vector<std::uint32_t> hashes;
  for (int round = 0; round < 1000; ++round) {
    const Rotation::Quaternion turn{number(), number(), number(), number()};
    const Angle angle = Angle::from_degrees(turn.x) + Angle::from_radians(turn.y);
    rotation = Rotation::around(place.to_vec3(), angle) * Rotation::from_quaternion(turn) * rotation;
    place += rotation * normalized(Vec3{sin(angle), cos(angle), Fixed{1}});
    place.z = turn.z;
    hashes.push_back(detail::hash_keyframe(to_bytes(place)) ^ detail::hash_keyframe(to_bytes(rotation)));
  }
  return detail::hash_keyframe(to_bytes(hashes));
}

}  // namespace golden_values
