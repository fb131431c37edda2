#include "app/views/tag_space.hpp"

#include <gtest/gtest.h>

namespace walk {
namespace {

std::pair<float, float> corner_of(const std::optional<Rect>& place) { return {place.value().min.x, place->min.y}; }

TEST(NameTags, StayInsideThePane) {
  TagSpace space{{{100, 100}, {300, 300}}};
  EXPECT_EQ(corner_of(space.claim({{80, 90}, {120, 106}})), std::pair(100.0F, 100.0F));
  EXPECT_EQ(corner_of(space.claim({{280, 200}, {320, 216}})), std::pair(260.0F, 200.0F));
}

TEST(NameTags, OfWalkersWhoStandTogetherStackThreeHigh) {
  TagSpace space{{{0, 0}, {300, 300}}};
  const Rect wanted{{100, 100}, {140, 116}};
  for (const float y : {100.0F, 84.0F, 68.0F}) EXPECT_EQ(corner_of(space.claim(wanted)), std::pair(100.0F, y));
  EXPECT_FALSE(space.claim(wanted));
  EXPECT_EQ(corner_of(space.claim({{140, 100}, {180, 116}})), std::pair(140.0F, 100.0F));
}

}  // namespace
}  // namespace walk
