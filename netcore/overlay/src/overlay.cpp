#include "netcore/overlay.hpp"

#include <algorithm>
#include <cfloat>
#include <sstream>
#include <vector>

#include "netcore/detail/widgets.hpp"

namespace netcore {
namespace {

using namespace std::chrono_literals;
using namespace detail::widgets;

constexpr Duration sample_period = 200ms;
constexpr std::size_t plotted_samples = 60;
constexpr std::size_t rate_samples = 5;
constexpr std::array feeds{Feed::frame, Feed::state};

constexpr std::size_t index(Feed feed) { return static_cast<std::size_t>(feed); }
float milliseconds(Duration duration) { return std::chrono::duration<float, std::milli>{duration}.count(); }
std::string tick_text(Tick tick) { return std::to_string(tick.value); }
std::string percent(double share) { return decimal(share * 100, 0) + "%"; }

template <class Samples, class Pick>
void plot_samples(const Samples& samples, Pick pick, float least_top, ImU32 colour) {
  std::vector<float> values(samples.size());
  std::transform(samples.begin(), samples.end(), values.begin(), pick);
  plot(values, plotted_samples, least_top, colour, ImGui::GetTextLineHeightWithSpacing() + ImGui::GetTextLineHeight());
}

void tuning_switch(const char* label, bool& value, const char* explanation) {
  ImGui::Checkbox(label, &value);
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", explanation);
}

void draw_switches(AnyClient& client) {
  Tuning tuning = client.tuning();
  ImGui::BeginGroup();
  tuning_switch("Predict my own moves", tuning.predict, "Off, each key waits a round trip: plain lockstep.");
  tuning_switch("Predict other players", tuning.predict_others, "They are drawn in the present, and often corrected.");
  tuning_switch("Interpolate between ticks", tuning.interpolate, "Off, the picture moves once a tick.");
  tuning_switch("Send reliably, as TCP would", tuning.reliable_live, "One lost packet holds up all that follow it.");
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::SliderInt("##delay", &tuning.input_delay, 0, 5, "Input delay: %d ticks", ImGuiSliderFlags_AlwaysClamp);
  ImGui::EndGroup();
  if (ImGui::IsItemEdited()) client.set_tuning(tuning);
}

}  // namespace

void Overlay::update(const AnyClient& client, Time now) {
  const ClientStats& stats = client.stats();
  for (const Feed feed : feeds) {
    const std::size_t i = index(feed);
    open_.feed_bytes[i] = stats.of(feed).bytes_received;
    open_.rollback[i] = std::max(open_.rollback[i], static_cast<float>(stats.of(feed).rollback_depth));
    open_.correction[i] = std::max(open_.correction[i], static_cast<float>(stats.of(feed).correction_size));
    if (join_costs_[i].empty() && stats.of(feed).phase == FeedPhase::live) {
      join_costs_[i] = bytes_text(static_cast<double>(stats.of(feed).start_bytes)) + " in " +
                       duration_text(stats.of(feed).start_time);
    }
  }
  sample_profile(stats.state, now);
  if (!samples_.empty() && now - samples_.back().time < sample_period) return;

  open_.time = now;
  open_.traffic = stats.traffic;
  open_.round_trip_ms = milliseconds(stats.round_trip);
  open_.slack_ms = milliseconds(stats.input_slack);
  if (!samples_.empty()) {
    const Sample& earlier = samples_[samples_.size() - std::min(samples_.size(), rate_samples)];
    const auto rate = [seconds = milliseconds(now - earlier.time) / 1000](std::uint64_t from, std::uint64_t to) {
      return to > from ? static_cast<float>(to - from) / seconds : 0;
    };
    open_.per_second = {
        .down = rate(earlier.traffic.bytes_received, open_.traffic.bytes_received),
        .up = rate(earlier.traffic.bytes_sent, open_.traffic.bytes_sent),
        .feed = {rate(earlier.feed_bytes[0], open_.feed_bytes[0]), rate(earlier.feed_bytes[1], open_.feed_bytes[1])}};
  }
  samples_.push_back(std::exchange(open_, {}));
  if (samples_.size() > plotted_samples) samples_.pop_front();
}

void Overlay::note(const Notice& notice) {
  if (const auto* desync = std::get_if<notice::Desync>(&notice)) desync_ = *desync;
}

bool Overlay::draw_window(AnyClient& client, LinkConditions* link) {
  bool link_changed = false;
  ImGui::SetNextWindowSize({ImGui::GetFontSize() * 38, ImGui::GetFontSize() * 30}, ImGuiCond_FirstUseEver);
  if (ImGui::Begin("netcore")) {
    for (const Mode mode : {Mode::frame, Mode::state, Mode::both}) {
      if (mode != Mode::frame) ImGui::SameLine();
      if (ImGui::RadioButton(std::string{name_of(mode)}.c_str(), client.mode() == mode)) client.set_mode(mode);
    }
    for (const Feed feed : feeds) {
      if (client.stats().of(feed).phase == FeedPhase::off) continue;
      text(title_of(feed), colour_of(feed));
      draw_summary(client, feed);
    }
    if (link != nullptr && ImGui::CollapsingHeader("Link")) link_changed = draw_link(*link);
    if (ImGui::CollapsingHeader("Prediction")) draw_prediction(client);
    if (ImGui::CollapsingHeader("Bandwidth")) draw_bandwidth(client);
    if (ImGui::CollapsingHeader("Timeline")) draw_timeline(client);
    if (ImGui::CollapsingHeader("Rejoin")) draw_rejoin(client);
    if (ImGui::CollapsingHeader("Desync")) draw_desync(client);
    if (ImGui::CollapsingHeader("Planner")) draw_planner();
  }
  ImGui::End();
  return link_changed;
}

void Overlay::draw_summary(const AnyClient& client, Feed feed) const {
  const ClientStats& stats = client.stats();
  const ImU32 colour = colour_of(feed);
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {ImGui::GetFontSize() * 0.6F, 0});
  if (ImGui::BeginTable(title_of(feed).c_str(), 3, ImGuiTableFlags_SizingStretchSame)) {
    ImGui::TableNextColumn();
    figure("Server tick", tick_text(stats.server_tick));
    figure("Confirmed", tick_text(stats.of(feed).confirmed), colour);
    figure("Predicted", tick_text(stats.of(feed).predicted));
    figure("Input tick", tick_text(stats.input_tick));
    figure("Inputs late", std::to_string(stats.inputs_late));

    ImGui::TableNextColumn();
    figure(stats.tunnelled ? "Tunnelled trip" : "Round trip", duration_text(stats.round_trip), colour);
    figure("Jitter", duration_text(stats.jitter));
    figure("Loss down / up", decimal(stats.loss_down * 100, 0) + " / " + percent(stats.loss_up));
    const auto round_trip = [](const Sample& sample) { return sample.round_trip_ms; };
    plot_samples(samples_, round_trip, 50, colour);

    ImGui::TableNextColumn();
    figure("This feed", rate_text(per_second().feed[index(feed)]), colour);
    figure("All down", rate_text(per_second().down));
    figure("All up", rate_text(per_second().up));
    // Both feeds are plotted on one scale, so that the eye can compare them.
    float top = 100;
    for (const Sample& sample : samples_) top = std::max({top, sample.per_second.feed[0], sample.per_second.feed[1]});
    const auto bandwidth = [feed](const Sample& sample) { return sample.per_second.feed[index(feed)]; };
    plot_samples(samples_, bandwidth, top * 1.15F, colour);
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

void Overlay::draw_prediction(AnyClient& client) const {
  draw_switches(client);
  const ClientStats& stats = client.stats();
  const Feed feed = client.main_feed();
  const FeedStats& shown = stats.of(feed);

  figure(feed == Feed::frame ? "Rollback depth" : "Reconciled", std::to_string(shown.rollback_depth) + " ticks");
  const auto rollback = [feed](const Sample& sample) { return sample.rollback[index(feed)]; };
  plot_samples(samples_, rollback, 5, colour_of(feed));

  figure("Correction size", decimal(shown.correction_size, 2) + " (" + std::to_string(shown.corrections) + " so far)");
  const auto correction = [feed](const Sample& sample) { return sample.correction[index(feed)]; };
  plot_samples(samples_, correction, 0.5F, bad_colour);

  figure("Input slack", duration_text(stats.input_slack));
  const auto slack = [](const Sample& sample) { return sample.slack_ms; };
  plot_samples(samples_, slack, 50, good_colour);
  figure("Others are drawn behind by", duration_text(stats.view_delay));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): a panel must stay free to keep state.
void Overlay::draw_rejoin(AnyClient& client) {
  hint("Frame sync comes back by replaying every frame of the match. State sync needs one snapshot.");
  ImGui::BeginDisabled(client.status() != Status::playing);
  if (ImGui::Button("Leave and rejoin", {-FLT_MIN, 0})) {
    client.rejoin(Base::history);
    join_costs_ = {};
  }
  ImGui::EndDisabled();
  for (const Feed feed : feeds) {
    const FeedStats& stats = client.stats().of(feed);
    if (stats.phase == FeedPhase::off) continue;
    const std::string& cost = join_costs_[index(feed)];
    figure(title_of(feed), cost.empty() ? percent(stats.progress) : cost, colour_of(feed));
  }
}

void Overlay::draw_desync(AnyClient& client) const {
  constexpr std::size_t most_shown = 4;
  hint("A frame client checks its world against the server's hash, names what differs and repairs it.");
  ImGui::BeginDisabled(client.stats().frame.phase != FeedPhase::live);
  if (ImGui::Button("Corrupt my world", {-FLT_MIN, 0})) client.corrupt_world();
  ImGui::EndDisabled();
  figure("Desyncs found", std::to_string(client.stats().desyncs));
  if (!desync_) return;

  text("Repaired. At tick " + tick_text(desync_->tick) + ", mine against the server's:", good_colour);
  const std::span differences{desync_->differences};
  for (const Difference& difference : differences.first(std::min(differences.size(), most_shown))) {
    text(to_string(difference));
  }
  if (differences.empty()) hint("The hashes differed. The server no longer had that world to compare.");
  if (differences.size() > most_shown) hint("and " + std::to_string(differences.size() - most_shown) + " more");
}

std::string Overlay::figures(const AnyClient& client) const {
  const ClientStats& stats = client.stats();
  std::ostringstream out;
  out << "mode:       " << name_of(client.mode()) << "\nframe ids:  server " << stats.server_tick.value
      << ", sending for " << stats.input_tick.value << "\nlatency:    round trip " << duration_text(stats.round_trip)
      << ", jitter " << duration_text(stats.jitter) << ", loss " << percent(stats.loss_down) << " in and "
      << percent(stats.loss_up) << " out, " << (stats.tunnelled ? "tunnelled" : "direct")
      << "\nbandwidth:  " << rate_text(per_second().down) << " in, " << rate_text(per_second().up)
      << " out, headers included\n";
  for (const Feed feed : feeds) {
    const FeedStats& own = stats.of(feed);
    if (own.phase == FeedPhase::off) continue;
    out << name_of(feed) << " sync: confirmed " << own.confirmed.value << ", predicted " << own.predicted.value << ", "
        << rate_text(per_second().feed[index(feed)]) << ", " << own.corrections << " corrections\n";
  }
  out << "desyncs:    " << stats.desyncs << '\n';
  return out.str();
}

}  // namespace netcore
