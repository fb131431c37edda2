#include "feel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

#include "rules/bot.hpp"

namespace feel {
namespace {

using namespace netcore;
using namespace std::chrono_literals;
using walk::Direction;
using walk::Walk;

constexpr Duration warm_up = 5s;
constexpr double walked_in_a_picture = walk::walking_speed * std::chrono::duration<double>{picture}.count();

class WalkMatch : public testing::Match<Walk> {
 public:
  WalkMatch(Setup setup, int players, const LinkConditions& link, Tuning tuning, const Walk::Settings& settings)
      : Match{{.players = players,
               .mode = setup.mode,
               .link = link,
               .tuning = tuning,
               .lobby = {.rooms = {.tick_rate = setup.tick_rate, .modes = Mode::both}},
               .seed = setup.seed,
               .picture = picture},
              settings} {
    if (const auto verdict = settle(30s); !verdict) throw std::runtime_error{verdict.fault};
  }
};

Walk::Settings open_field() { return {.map = walk::Map{48, 48}, .sight = 100}; }

std::optional<Vec2> drawn_place(const Client<Walk>& client, PlayerId player) {
  const walk::Walker* walker = client.view() ? walk::find_walker(*client.view(), player) : nullptr;
  return walker ? std::optional{walker->position} : std::nullopt;
}

Direction toward_the_middle(Vec2 place) { return place.x < Fixed{24} ? Direction::east : Direction::west; }

Delays summary_of(const std::vector<Duration>& delays) {
  return {std::accumulate(delays.begin(), delays.end(), Duration{}) / std::ssize(delays), std::ranges::max(delays)};
}

class StallMeter {
 public:
  // How long the client has now gone without a newer confirmed tick.
  Duration look(const Client<Walk>& client, Time now) {
    const Duration stall = now - since_.value_or(now);
    if (client.confirmed() && client.confirmed()->tick() > newest_) {
      newest_ = client.confirmed()->tick();
      since_ = now;
    }
    return stall;
  }

 private:
  Tick newest_;
  std::optional<Time> since_;
};

struct Counts {
  double due = 0;
  double late = 0;
  double confirmed = 0;
  double corrected = 0;
};

Counts counts_of(const WalkMatch& match, std::size_t clients) {
  Counts counts;
  for (std::size_t index = 0; index < clients; ++index) {
    const ClientStats& stats = match.client(index).stats();
    const FeedStats& feed = stats.of(match.client(index).main_feed());
    counts.due += static_cast<double>(stats.inputs_expected);
    counts.late += static_cast<double>(stats.inputs_late);
    counts.confirmed += static_cast<double>(feed.ticks_confirmed);
    counts.corrected += static_cast<double>(feed.corrections);
  }
  return counts;
}

}  // namespace

Delays key_to_picture(Setup setup, Duration round_trip, Tuning tuning) {
  WalkMatch match{setup, 1, LinkConditions::even(round_trip), tuning, open_field()};
  Client<Walk>& client = match.client(0);
  const auto place = [&] { return drawn_place(client, client.player()).value(); };
  Dice dice{setup.seed};
  match.run(warm_up);

  std::vector<Duration> delays;
  for (int press = 0; press < 30; ++press) {
    match.run(1s + 1us * dice.between(0, 100'000));
    const Vec2 standing = place();
    const Time pressed = match.now();
    client.set_input({.move = toward_the_middle(standing)});
    if (!match.run_until([&] { return place() != standing; })) throw std::runtime_error{"the walker never moved"};
    delays.push_back(match.now() - pressed);
    match.run(100ms);
    client.set_input({});
  }
  return summary_of(delays);
}

Quality quality_of(Setup setup, const Play& play) {
  constexpr std::size_t measured = 4;
  WalkMatch match{setup, measured, play.link, play.tuning, {}};
  std::vector<walk::Bot> bots;
  for (std::size_t index = 0; index <= measured; ++index) bots.emplace_back(setup.seed * 100 + index);
  match.drive(
      [&](std::size_t index, Client<Walk>& client) { client.set_input(bots[index].input_at(match.elapsed())); });
  if (play.with_a_terrible_link) {
    match.add_client();
    match.run(2s);
    constexpr LinkFaults terrible{.delay = 400ms, .jitter = 300ms, .loss = 0.5, .burst_loss = 0.05, .burst_length = 20};
    match.set_link(measured, {terrible, terrible});
  }
  match.run(warm_up);

  Quality quality;
  std::vector<StallMeter> meters(measured);
  match.watch([&](std::size_t index, Client<Walk>& client) {
    if (index < measured)
      quality.longest_stall = std::max(quality.longest_stall, meters[index].look(client, match.now()));
  });
  const Counts before = counts_of(match, measured);
  match.run(play.length);
  const Counts after = counts_of(match, measured);
  quality.late_inputs = (after.late - before.late) / (after.due - before.due);
  quality.corrected_ticks = (after.corrected - before.corrected) / (after.confirmed - before.confirmed);

  match.watch(nullptr);
  if (play.with_a_terrible_link) match.crash(measured);
  quality.agreement = match.settle();
  return quality;
}

Switching switching(Setup setup, const LinkConditions& link) {
  WalkMatch match{setup, 2, link, {}, open_field()};
  match.drive([&](std::size_t /*index*/, Client<Walk>& client) {
    client.set_input({.move = match.elapsed() / 1700ms % 2 == 0 ? Direction::east : Direction::west});
  });
  match.run(warm_up);

  Switching result;
  StallMeter meter;
  std::array<std::optional<Vec2>, 2> last;
  match.watch([&](std::size_t index, Client<Walk>& client) {
    if (index != 0) return;
    result.longest_stall = std::max(result.longest_stall, meter.look(client, match.now()));
    for (std::size_t walker = 0; walker < last.size(); ++walker) {
      const std::optional<Vec2> place = drawn_place(client, match.client(walker).player());
      const std::optional<Vec2> before = std::exchange(last[walker], place);
      if (!place) ++result.blank_pictures;
      if (!place || !before) continue;
      const double moved = std::hypot((place->x - before->x).to_double(), (place->y - before->y).to_double());
      result.largest_jump = std::max(result.largest_jump, moved - walked_in_a_picture);
    }
  });

  const Mode other = setup.mode == Mode::frame ? Mode::state : Mode::frame;
  for (int round = 0; round < 4; ++round) {
    for (const Mode mode : {other, setup.mode, Mode::both, other, Mode::both, setup.mode}) {
      match.client(0).set_mode(mode);
      match.run(1003ms);
    }
  }
  result.agreement = match.all_agree();
  return result;
}

Delays recovery(Setup setup) {
  WalkMatch match{setup, 2, LinkConditions::even(100ms), {}, open_field()};
  Client<Walk>& client = match.client(0);
  const auto is_live = [&] {
    return client.status() == Status::playing &&
           match.world().tick() - client.confirmed()->tick() <= setup.tick_rate / 5 &&
           walk::find_walker(match.world(), client.player())->walking;
  };

  std::vector<Duration> delays;
  for (const Duration outage : {300ms, 900ms, 1100ms, 1700ms, 2900ms, 4800ms, 5300ms, 8400ms, 13'200ms, 20'000ms}) {
    client.set_input({});
    match.run(2s);
    match.cut_link(0, outage);
    client.set_input({.move = Direction::east});
    match.run(outage);
    const Time returned = match.now();
    if (!match.run_until(is_live, 1min)) throw std::runtime_error{"the client never came back"};
    delays.push_back(match.now() - returned);
  }
  return summary_of(delays);
}

}  // namespace feel
