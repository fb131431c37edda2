// The profiler: where the state feed's bytes go.
#include <algorithm>
#include <functional>
#include <vector>

#include "netcore/detail/widgets.hpp"
#include "netcore/overlay.hpp"

namespace netcore {
namespace {

using namespace detail::widgets;

constexpr Duration profile_period = std::chrono::seconds{1};
constexpr std::size_t most_fields_shown = 6;

using Row = std::pair<double, std::string>;  // bytes a second, and a name

struct KindRow {
  Row total;
  std::size_t waiting = 0;
  std::vector<Row> fields;
};

template <class Value>
Value value_in(const std::map<std::string, Value>& values, const std::string& name) {
  const auto found = values.find(name);
  return found == values.end() ? Value{} : found->second;
}

// The dearest come first.
std::vector<KindRow> rows_between(const BandwidthProfile& before, const BandwidthProfile& after, double seconds) {
  std::vector<KindRow> rows;
  for (const auto& [name, kind] : after) {
    const KindCost earlier = value_in(before, name);
    KindRow& row = rows.emplace_back(KindRow{{0, name}, kind.stale, {}});
    for (const auto& [field, bits] : kind.field_bits) {
      const double rate = static_cast<double>(bits - std::min(bits, value_in(earlier.field_bits, field))) / 8 / seconds;
      row.total.first += rate;
      if (rate > 0) row.fields.emplace_back(rate, field);
    }
    std::ranges::sort(row.fields, std::greater{});
    row.fields.resize(std::min(row.fields.size(), most_fields_shown));
  }
  std::ranges::sort(rows, std::greater{}, &KindRow::total);
  return rows;
}

void draw_kind(const KindRow& row) {
  const std::string waiting = row.waiting > 0 ? std::to_string(row.waiting) + " wait, " : "";
  figure(row.total.second, waiting + rate_text(row.total.first), colour_of(Feed::state));
  ImGui::Indent();
  for (const auto& [rate, name] : row.fields) figure(name, rate_text(rate));
  ImGui::Unindent();
}

}  // namespace

void Overlay::sample_profile(const FeedStats& stats, Time now) {
  if (now - profiles_[1].time < profile_period) return;
  profiles_[0] = std::exchange(profiles_[1], {now, stats.bytes_received, stats.profile});
}

void Overlay::draw_bandwidth(AnyClient& client) const {
  if (Tuning tuning = client.tuning(); !std::exchange(tuning.profile, true)) client.set_tuning(tuning);
  const ClientStats& stats = client.stats();
  figure("Budget", rate_text(static_cast<double>(stats.budget)));
  figure("Received", rate_text(per_second().down));
  if (stats.state.phase == FeedPhase::off) return hint("In state sync, this shows which fields the bytes go to.");
  figure("Entities that wait", std::to_string(stats.state.stale), stats.state.stale > 0 ? bad_colour : good_colour);

  const auto& [before, after] = profiles_;
  if (after.time <= before.time) return;
  const double seconds = std::chrono::duration<double>{after.time - before.time}.count();
  double rest = static_cast<double>(after.feed_bytes - std::min(after.feed_bytes, before.feed_bytes)) / seconds;
  for (const KindRow& row : rows_between(before.kinds, after.kinds, seconds)) {
    draw_kind(row);
    rest -= row.total.first;
  }
  figure("Ids, roster and events", rate_text(std::max(rest, 0.0)), colour_of(Feed::state));
}

}  // namespace netcore
