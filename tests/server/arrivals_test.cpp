#include "server/arrivals.hpp"

#include <gtest/gtest.h>

namespace netcore {
namespace {

TEST(Arrivals, CountEachPacketOnceAndRecoverFromAGapOfAnyLength) {
  for (std::uint32_t gap = 1; gap < 950; ++gap) {
    detail::Arrivals arrivals;
    EXPECT_TRUE(arrivals.add(0));
    EXPECT_FALSE(arrivals.add(0));
    arrivals.add(gap);
    arrivals.add(gap + 1);
    ASSERT_TRUE(arrivals.add(gap + 2)) << gap;
    ASSERT_EQ(arrivals.sent(), gap + 3);
  }
}

}  // namespace
}  // namespace netcore
