#include "client/timing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t notes_kept = 128;
constexpr double loss_window = 200;  // packets
constexpr Duration spare_time = 4ms;
// After a longer pause between updates, the time at which a packet is read says nothing about when it came.
constexpr Duration freeze = 150ms;

// A lost packet's content comes again a tick later. This many repeats leave less than `tolerated` of it late.
int repeats_needed(double loss, double tolerated) {
  constexpr int most = 6;
  int repeats = 0;
  for (double late = loss; late >= tolerated && repeats < most; late *= loss) ++repeats;
  return repeats;
}

}  // namespace

Timing::Timing(ClientContext& context, const RoomInfo& room)
    : context_{&context},
      period_{room.tick_period()},
      input_clock_{period_},
      view_clock_{period_},
      updated_at_{context.now} {}

void Timing::start_link(const msg::Welcome& welcome) {
  ClientStats& stats = context_->stats;
  stats.server_tick = welcome.tick;
  stats.packets.clear();
  report_ = {};
  sent_.fill({});
  room_waits_ = welcome.first_input.has_value();
  // A room that waits for this client's first input seals no tick to measure by.
  if (room_waits_) input_clock_.guess(welcome.tick, context_->now);
}

void Timing::begin_update() { since_update_ = context_->now - std::exchange(updated_at_, context_->now); }

bool Timing::was_frozen() const { return since_update_ > freeze; }

std::uint32_t Timing::note_sent(Tick newest_input) {
  const auto sequence = static_cast<std::uint32_t>(low_bits(sequence_++, sequence_bits));
  sent_.at(sequence % sent_.size()) = {sequence, context_->now, newest_input};
  return sequence;
}

std::optional<Tick> Timing::note_received(const ServerHeader& header) {
  ClientStats& stats = context_->stats;
  stats.server_tick = std::max(stats.server_tick, header.tick);
  if (header.on_time) note_tick(header.tick);
  if (header.report) note_report(*header.report);
  if (!header.echo) return std::nullopt;

  Sent& sent = sent_.at(header.echo->sequence % sent_.size());
  if (sent.sequence != header.echo->sequence) return std::nullopt;
  sent.sequence = UINT32_MAX;
  // A packet sent this much later would have arrived just as the tick was sealed.
  const Time deadline = sent.at + header.echo->held;
  input_clock_.observe(header.tick, deadline);
  if (!was_frozen()) note_round_trip(std::max(context_->now - deadline, Duration{}));
  if (std::abs(sent.newest_input - header.tick) < notes_kept) {
    stats.input_slack = header.echo->held + period_ * (sent.newest_input - header.tick);
  }
  return sent.newest_input;
}

void Timing::note_tick(Tick tick) {
  std::deque<PacketNote>& notes = context_->stats.packets;
  if (notes.empty() || tick - notes.back().tick > notes_kept) {
    notes.assign(1, {.tick = tick});
    notes_lost_ = 1;
  }
  for (; notes.back().tick < tick; ++notes_lost_) notes.push_back({.tick = notes.back().tick + 1});
  for (; std::ssize(notes) > notes_kept; notes.pop_front()) notes_lost_ -= notes.front().lost ? 1 : 0;

  PacketNote* note = note_of(tick);
  if (!note || !std::exchange(note->lost, false)) return;
  if (!was_frozen()) view_clock_.observe(tick, context_->now);
  context_->stats.loss_down = --notes_lost_ / static_cast<double>(notes.size());
}

PacketNote* Timing::note_of(Tick tick) {
  std::deque<PacketNote>& notes = context_->stats.packets;
  if (notes.empty() || tick < notes.front().tick || tick > notes.back().tick) return nullptr;
  return &notes[static_cast<std::size_t>(tick - notes.front().tick)];
}

void Timing::note_report(const LinkReport& report) {
  ClientStats& stats = context_->stats;
  stats.inputs_expected += report.inputs_due - report_.inputs_due;
  stats.inputs_late += report.inputs_late - report_.inputs_late;
  stats.inputs_refused += report.inputs_refused - report_.inputs_refused;

  const auto sent = static_cast<double>(report.packets_sent - report_.packets_sent);
  const auto received = static_cast<double>(report.packets_received - report_.packets_received);
  report_ = report;
  // An outage is not loss: no amount of slack would have bridged it.
  if (sent == 0 || received * 4 < sent) return;
  const double kept = std::exp(-sent / loss_window);
  recent_packets_ = recent_packets_ * kept + sent;
  recent_losses_ = recent_losses_ * kept + sent - received;
  stats.loss_up = std::max(0.0, recent_losses_ / recent_packets_);
}

void Timing::note_round_trip(Duration sample) {
  ClientStats& stats = context_->stats;
  if (stats.round_trip == Duration{}) stats.round_trip = sample;
  stats.jitter += (std::chrono::abs(sample - stats.round_trip) - stats.jitter) / 16;
  stats.round_trip += (sample - stats.round_trip) / 8;
}

// Where pictures are locked in phase with ticks, the delay stays the same for long and then jumps to a whole picture.
// So the allowance only falls below the time between updates for a program that is punctual.
void Timing::note_stamping_delay(Duration delay) {
  constexpr Duration longest_expected = 50ms;
  if (was_frozen()) return;
  if (delay < spare_time / 2 || stamping_delay_ > since_update_) stamping_delay_ -= stamping_delay_ / 64;
  stamping_delay_ = std::max(stamping_delay_, std::min(delay, longest_expected));
}

Duration Timing::input_margin() const {
  return input_clock_.spread() + period_ * repeats_needed(context_->stats.loss_up, 0.005) + stamping_delay_ +
         spare_time;
}

void Timing::steer() {
  ClientStats& stats = context_->stats;
  input_clock_.steer(context_->now, -input_margin());
  // Drawing between two ticks needs the later one. Extrapolation covers the rarer losses.
  stats.view_delay = view_clock_.spread() + period_ * (1 + repeats_needed(stats.loss_down, 0.04)) + spare_time;
  view_clock_.steer(context_->now, stats.view_delay);
}

Tick Timing::furthest_input() const {
  // A room that waits loses no input that is late, while every pause of its own would leave more of them queued.
  const Duration lead = context_->stats.round_trip + (room_waits_ ? 300ms : input_margin() + 750ms);
  return server_tick() + std::min(lead, max_input_lead) / period_;
}

}  // namespace netcore::detail
