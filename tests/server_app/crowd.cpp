#include "server_app/crowd.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "server_app/probes.hpp"

namespace server_app {
namespace {

using std::chrono::duration_cast;
using std::chrono::milliseconds;

// A full run reads 4,000 lines a second while it measures, so they are scanned and not parsed.

const char* after(const std::string& line, const std::string& key) {
  return &line.at(line.find('"' + key + '"')) + key.size() + 2;
}

std::optional<std::int64_t> next_number(const char*& cursor) {
  const char* const start = std::strpbrk(cursor, "-0123456789");
  if (!start) return std::nullopt;
  char* end = nullptr;
  const std::int64_t number = std::strtoll(start, &end, 10);
  cursor = end;
  return number;
}

std::int64_t number_of(const std::string& line, const std::string& key) {
  const char* cursor = after(line, key);
  return next_number(cursor).value();
}

std::string text_of(const std::string& line, const std::string& key) {
  const char* const start = std::strchr(after(line, key), '"') + 1;
  return {start, std::strcspn(start, "\"")};
}

}  // namespace

bool is_full_run() { return std::getenv("NETCORE_FULL_RUN") != nullptr; }

Crowd::Crowd(const std::string& address, int rooms, int per_room)
    : size_{static_cast<std::size_t>(rooms * per_room)},
      trace_{folder_.write("trace", ""), std::ios::binary},
      process_{{test_support::program("walk-bots"), "--connect", address, "--count", std::to_string(size_),
                "--per-room", std::to_string(per_room), "--mode", "both", "--trace", folder_.file("trace"), "--json",
                "--seconds", "600"}} {
  wait_for_progress(Clock::now());
}

milliseconds Crowd::wait_for_progress(Clock::time_point since) {
  // One or two lines could still come from packets that were on their way.
  constexpr std::ptrdiff_t lines = 3;
  Clock::time_point last = since;
  const auto has_progressed = [&](const auto& entry) {
    const auto& moments = entry.second.moments;
    const auto first = std::ranges::upper_bound(moments, since);
    if (moments.end() - first < lines) return false;
    last = std::max(last, first[lines - 1]);
    return true;
  };
  const auto all_have = [&] {
    read_trace();
    return bots_.size() >= size_ && std::ranges::all_of(bots_, has_progressed);
  };
  if (!test_support::eventually(all_have)) throw std::runtime_error{"some bots are not playing:\n" + process_.errors()};
  return duration_cast<milliseconds>(last - since);
}

JsonValues Crowd::finish() {
  wait_for_progress(Clock::now());
  EXPECT_EQ(process_.stop(), 0) << process_.errors();
  read_trace();
  EXPECT_EQ(bots_.size(), size_) << "a bot was given a new seat";
  EXPECT_GT(compared_, 0U);

  JsonValues summary = parse_json(process_.output());
  EXPECT_EQ(summary.at("/desyncs"), "0");
  return summary;
}

void Crowd::read_trace() {
  trace_.clear();
  trace_.seekg(trace_.tellg());  // Or Wine would remember that the file has ended.
  for (std::string part; std::getline(trace_, part);) {
    unfinished_line_ += part;
    if (!trace_.eof()) read_line(std::exchange(unfinished_line_, {}));
  }
}

void Crowd::read_line(const std::string& line) {
  const std::string room = text_of(line, "room");
  const std::string feed = text_of(line, "feed");
  const std::int64_t tick = number_of(line, "tick");
  Bot& bot = bots_[{room, number_of(line, "player")}];

  if (tick < std::exchange(bot.ticks[feed], tick)) throw std::runtime_error{"a confirmed frame was lost: " + line};
  if (feed == "frame") {
    const Clock::time_point moment{milliseconds{number_of(line, "ms")}};
    const Clock::time_point previous = bot.moments.empty() ? moment : bot.moments.back();
    longest_pause_ = std::max(longest_pause_, duration_cast<milliseconds>(moment - previous));
    bot.moments.push_back(moment);
  }

  const char* cursor = std::strchr(after(line, "walkers"), '{');
  const std::string walkers{cursor, std::strcspn(cursor, "}")};
  cursor = walkers.c_str();
  while (const auto player = next_number(cursor)) {
    const std::pair position{next_number(cursor).value(), next_number(cursor).value()};
    const auto [known, is_first] = positions_.try_emplace({room, tick, *player}, position);
    if (known->second != position) throw std::runtime_error{"two bots disagree: " + line};
    if (!is_first) ++compared_;
  }
}

}  // namespace server_app
