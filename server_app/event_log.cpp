#include "server_app/event_log.hpp"

#include <limits>

namespace netcore::server_app {
namespace {

using Kind = ServerEvent::Kind;

LogLevel level_of(Kind kind) {
  return kind == Kind::refused || kind == Kind::desync || kind == Kind::warning || kind == Kind::move_failed
             ? LogLevel::warning
             : LogLevel::info;
}

std::uint64_t allowance_of(Kind kind) {
  if (kind == Kind::replay_removed) return std::numeric_limits<std::uint64_t>::max();  // no file goes without a word
  return level_of(kind) == LogLevel::info ? EventLog::info_lines : EventLog::warning_lines;
}

}  // namespace

void EventLog::write(const ServerEvent& event) {
  if (++events_[event.kind] > allowance_of(event.kind)) return;

  LogFields fields;
  if (!event.room.empty()) fields.push_back({event.kind == Kind::lobby_opened ? "lobby" : "room", event.room});
  if (event.player) fields.push_back({"player", event.player.value});
  if (!event.name.empty()) fields.push_back({"name", event.name});
  if (event.address) fields.push_back({"address", to_string(*event.address)});
  if (!event.text.empty()) fields.push_back({"text", event.text});
  log_.write(level_of(event.kind), name_of(event.kind), fields);
}

void EventLog::review(const ServerStats& stats, Time now) {
  if (now >= next_tick_review_) review_ticks(stats, now);
  if (now >= period_end_) {
    end_period();
    period_end_ = now + period;
  }
}

void EventLog::end_period() {
  for (const auto& [kind, count] : events_) {
    if (count <= allowance_of(kind)) continue;
    log_.write(level_of(kind), "not_logged",
               {{"kind", std::string{name_of(kind)}}, {"count", count - allowance_of(kind)}});
  }
  events_.clear();
}

void EventLog::review_ticks(const ServerStats& stats, Time now) {
  const std::uint64_t late = stats.late_ticks - late_ticks_reviewed_;
  if (late > 0) {
    log_.write(LogLevel::warning, "ticks_late", {{"late", late}, {"ticks", stats.ticks - ticks_reviewed_}});
    next_tick_review_ = now + period;
  } else if (running_late_) {
    log_.write(LogLevel::info, "ticks_on_time");
  }
  running_late_ = late > 0;
  ticks_reviewed_ = stats.ticks;
  late_ticks_reviewed_ = stats.late_ticks;
}

}  // namespace netcore::server_app
