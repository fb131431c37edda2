// How Walk feels on a given link, measured in virtual time at 60 pictures a second. The tests hold these figures to
// their promises, and the benchmark prints them.
#pragma once

#include <chrono>
#include <cstdint>

#include "netcore/testing/match.hpp"

namespace feel {

using netcore::Duration;

inline constexpr Duration picture = Duration{std::chrono::seconds{1}} / 60;

struct Setup {
  netcore::Mode mode = netcore::Mode::frame;
  int tick_rate = 20;
  std::uint64_t seed = 1;

  [[nodiscard]] Duration tick() const { return Duration{std::chrono::seconds{1}} / tick_rate; }
};

struct Delays {
  Duration mean{};
  Duration worst{};
};

// From a key press at a random moment to the first picture in which my walker has moved.
Delays key_to_picture(Setup setup, Duration round_trip, netcore::Tuning tuning = {});

struct Play {
  Duration length = std::chrono::minutes{1};
  netcore::LinkConditions link;
  netcore::Tuning tuning;
  bool with_a_terrible_link = false;  // on a fifth client, which is not measured
};

struct Quality {
  double late_inputs = 0;  // shares, from 0 to 1
  double corrected_ticks = 0;
  Duration longest_stall{};  // with no new confirmed tick
  netcore::testing::Verdict agreement;
};

// Of four bots, after five seconds to warm up.
Quality quality_of(Setup setup, const Play& play);

struct Switching {
  double largest_jump = 0;  // tiles that any walker moved in one picture, beyond walking
  int blank_pictures = 0;   // with no world, or with a walker missing
  Duration longest_stall{};
  netcore::testing::Verdict agreement;
};

// Two walkers in sight of each other, one of whom switches modes about once a second.
Switching switching(Setup setup, const netcore::LinkConditions& link);

// From the return of a link of 100 ms round trip until the client is playing, at most 200 ms behind the server, and
// the server has it walking again. Over outages from 0.3 to 20 s.
Delays recovery(Setup setup);

}  // namespace feel
