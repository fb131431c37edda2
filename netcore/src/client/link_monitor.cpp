#include "client/link_monitor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace netcore::detail {

void LinkMonitor::start_link(Tick server_tick) {
  stats_->server_tick = server_tick_ = server_tick;
  stats_->packets.clear();
  ticks_watched_ = 0;
  report_ = {};
  untold_.reset();
  sent_.fill({});
}

void LinkMonitor::begin_update(Time now) { since_update_ = now - std::exchange(updated_at_, now); }

std::uint32_t LinkMonitor::note_sent(Tick newest_input) {
  const auto sequence = static_cast<std::uint32_t>(low_bits(sequence_++, sequence_bits));
  sent_.at(sequence % sent_.size()) = {sequence, updated_at_, newest_input};
  return sequence;
}

LinkMonitor::Reading LinkMonitor::note_received(const ServerHeader& header) {
  ++packets_;
  if (header.tick > server_tick_) untold_ = {header.tick, updated_at_, since_update_, packets_};
  stats_->server_tick = server_tick_ = std::max(server_tick_, header.tick);
  Reading reading{.ends_tick = header.stride > 0 && note_tick(header.tick, header.stride)};
  if (header.report) note_report(*header.report);
  if (!header.echo) return reading;

  Sent& sent = sent_.at(header.echo->sequence % sent_.size());
  if (sent.sequence != header.echo->sequence) return reading;
  sent.sequence = UINT32_MAX;
  reading.input_deadline = sent.at + header.echo->held;
  reading.newest_input = sent.newest_input;
  if (!was_frozen()) note_round_trip(std::max(updated_at_ - *reading.input_deadline, Duration{}));
  if (std::abs(sent.newest_input - header.tick) < ticks_kept) {
    stats_->input_slack = header.echo->held + period_ * (sent.newest_input - header.tick);
  }
  return reading;
}

std::optional<Heard> LinkMonitor::take_heard(const Traffic& traffic) {
  constexpr std::uint64_t bytes_between = 600;
  constexpr Duration time_between = std::chrono::milliseconds{500};
  const bool is_due =
      traffic.bytes_received - bytes_when_told_ >= bytes_between || updated_at_ - told_at_ >= time_between;
  if (!untold_ || !is_due) return std::nullopt;
  const Arrival arrival = *std::exchange(untold_, std::nullopt);
  bytes_when_told_ = traffic.bytes_received;
  told_at_ = updated_at_;
  return Heard{arrival.tick, updated_at_ - arrival.at, arrival.blur, arrival.packets};
}

// False for a copy, or for a tick that is too old to tell. The ticks that the server skipped are not lost.
bool LinkMonitor::note_tick(Tick tick, std::int64_t stride) {
  if (ticks_watched_ == 0 || tick - newest_arrival_ > ticks_kept) {
    arrived_.reset();
    newest_arrival_ = tick;
    ticks_watched_ = 1;
  } else if (tick > newest_arrival_) {
    const std::int64_t ahead = tick - std::exchange(newest_arrival_, tick);
    arrived_ <<= static_cast<std::size_t>(ahead);
    ticks_watched_ = std::min(ticks_watched_ + ahead, ticks_kept);
  }
  const std::int64_t age = newest_arrival_ - tick;
  if (age >= ticks_watched_ || arrived_[static_cast<std::size_t>(age)]) return false;
  for (std::int64_t older = age; older < std::min(age + stride, ticks_watched_); ++older) {
    arrived_.set(static_cast<std::size_t>(older));
  }
  stride_ = std::max(stride, stride_ - 1);
  stats_->loss_down = loss_down_ = 1 - static_cast<double>(arrived_.count()) / static_cast<double>(ticks_watched_);
  trace_tick(tick, stride);
  return true;
}

void LinkMonitor::trace_tick(Tick tick, std::int64_t stride) {
  std::deque<PacketNote>& notes = stats_->packets;
  if (ticks_watched_ == 1) notes.assign(1, {.tick = tick});
  while (notes.back().tick < tick) notes.push_back({.tick = notes.back().tick + 1});
  while (std::ssize(notes) > ticks_kept) notes.pop_front();
  for (std::int64_t back = 0; back < stride; ++back) {
    if (PacketNote* note = note_of(tick - back)) note->lost = false;
  }
}

PacketNote* LinkMonitor::note_of(Tick tick) {
  std::deque<PacketNote>& notes = stats_->packets;
  if (notes.empty() || tick < notes.front().tick || tick > notes.back().tick) return nullptr;
  return &notes[static_cast<std::size_t>(tick - notes.front().tick)];
}

void LinkMonitor::note_report(const LinkReport& report) {
  constexpr double loss_window = 200;  // packets
  stats_->budget = report.budget;
  stats_->inputs_expected += report.inputs_due - report_.inputs_due;
  stats_->inputs_late += report.inputs_late - report_.inputs_late;
  stats_->inputs_refused += report.inputs_refused - report_.inputs_refused;

  const auto sent = static_cast<double>(report.packets_sent - report_.packets_sent);
  const auto received = static_cast<double>(report.packets_received - report_.packets_received);
  report_ = report;
  // An outage is not loss: no amount of slack would have bridged it.
  if (sent == 0 || received * 4 < sent) return;
  const double kept = std::exp(-sent / loss_window);
  recent_packets_ = recent_packets_ * kept + sent;
  recent_losses_ = recent_losses_ * kept + sent - received;
  stats_->loss_up = loss_up_ = std::max(0.0, recent_losses_ / recent_packets_);
}

void LinkMonitor::note_round_trip(Duration sample) {
  if (round_trip_ == Duration{}) round_trip_ = sample;
  stats_->jitter = jitter_ += (std::chrono::abs(sample - round_trip_) - jitter_) / 16;
  stats_->round_trip = round_trip_ += (sample - round_trip_) / 8;
}

}  // namespace netcore::detail
