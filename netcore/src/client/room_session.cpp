#include "client/room_session.hpp"

#include <algorithm>

namespace netcore::detail {

RoomSession::RoomSession(const msg::Welcome& welcome, const Rules& rules, const ClientOptions& options,
                         ServerConnection& connection, LocalSeats& seats, FeedChoice& choice, ReplayRecorder& recorder,
                         Notices& notices, FiredEvents& fired, ClientStats& stats, Time now)
    : room_{welcome.info},
      run_{welcome.run},
      now_{now},
      connection_{&connection},
      seats_{&seats},
      stats_{&stats},
      link_{room_.tick_period(), stats, now},
      clocks_{room_.tick_period(), link_, stats},
      events_{fired},
      frames_{rules, room_, options, seats, events_, recorder, notices, stats},
      state_{rules, room_, seats, events_, stats.state},
      feeds_{frames_, state_, choice, connection, notices, run_},
      sender_{room_.tick_period(), seats, connection, link_, clocks_, stats},
      predictor_{room_, feeds_, seats, events_},
      interpolators_{Interpolator{seats}, Interpolator{seats}} {}

RoomSession::~RoomSession() {
  events_.show_through(Tick{INT64_MAX});
  events_.settle_through(Tick{INT64_MAX});
  for (FeedReceiver* feed : feeds_.both()) feed->stop();
}

void RoomSession::resume(const msg::Welcome& welcome, std::span<const msg::StartFeed> requests, Time asked_at) {
  visit_ = welcome.visit;
  listing_ = welcome.listing;
  link_.start_link(welcome.tick);
  clocks_.start_link(welcome, now_);
  sender_.start_link(welcome);
  feeds_.resume(requests, listing_.modes, asked_at);
}

void RoomSession::allow(Mode modes) {
  listing_.modes = modes;
  feeds_.allow(modes);
}

void RoomSession::begin_update(Time now) {
  now_ = now;
  link_.begin_update(now);
}

void RoomSession::receive_packet(ByteView packet) {
  if (!visit_ || packet.size() == sign_of_life_size || !same_visit(peek_visit(packet), *visit_)) return;
  BitReader in{packet};
  const ServerHeader header = read_server_header(in, link_.server_tick(), link_.report());
  const LinkMonitor::Reading reading = link_.note_received(header);
  clocks_.observe(header.tick, reading, now_);
  if (reading.newest_input) seats_->inputs().acknowledge(*reading.newest_input);

  PacketNote* note = link_.note_of(header.tick);
  if (in.read_flag()) frames_.receive_live(static_cast<Epoch>(in.read(epoch_bits)), header.tick, in, note);
  if (in.read_flag()) state_.receive_live(static_cast<Epoch>(in.read(epoch_bits)), header.tick, in, note);
}

void RoomSession::receive(const BulkMessage& message) {
  if (!visit_) return;
  if (const auto* base = std::get_if<msg::FrameBase>(&message)) frames_.receive(*base);
  if (const auto* frames = std::get_if<msg::Frames>(&message)) frames_.receive(*frames);
  if (const auto* snapshot = std::get_if<msg::Snapshot>(&message)) state_.receive(*snapshot, now_);
}

void RoomSession::update(const Tuning& tuning) {
  views_ = {};
  clocks_.steer(now_);
  state_.profile(tuning.profile);
  if (!visit_) return events_.show_through(Tick{INT64_MAX});

  const Tick server_tick = link_.server_tick();
  const Tick view_tick = clocks_.view_tick(now_, tuning.interpolate);
  frames_.advance(server_tick, now_);
  for (msg::WorldReport& report : frames_.take_reports()) connection_->send(std::move(report));
  feeds_.update(view_tick, now_);
  predictor_.reconcile(server_tick);
  sender_.update(now_, frames_.acknowledgement(server_tick), state_.acknowledgement());
  predictor_.predict(tuning, server_tick, view_tick);
  stats_->buffered = seats_->buffered() + frames_.buffered() + state_.buffered() + events_.size();
}

Time RoomSession::next_update() const {
  if (!visit_) return Time::max();
  return frames_.is_behind() ? now_ : sender_.next_update(now_);
}

bool RoomSession::is_playing() const {
  const FeedReceiver& main = feeds_.main();
  const auto is_seated = [&](PlayerId player) { return main.worlds().confirmed()->ledger(player) != nullptr; };
  return visit_ && main.is_live() && clocks_.input_clock().is_running() &&
         std::ranges::all_of(seats_->players(), is_seated);
}

const PredictionBuffer* RoomSession::worlds(Feed feed) const {
  const FeedReceiver& chosen = feeds_.receiver(feed);
  return chosen.is_on() && chosen.worlds().confirmed() ? &chosen.worlds() : nullptr;
}

const Simulation* RoomSession::view(Feed feed, const Tuning& tuning) {
  const Simulation*& drawn = views_.at(static_cast<std::size_t>(feed));
  if (drawn || !worlds(feed)) return drawn;

  PredictionBuffer& buffer = feeds_.receiver(feed).worlds();
  Interpolator::Moment moment{.now = now_,
                              .mine = static_cast<double>(buffer.newest()->tick().value),
                              .others = static_cast<double>(buffer.confirmed()->tick().value),
                              .predicted = tuning.predict && !seats_->players().empty(),
                              .tuning = tuning};
  if (tuning.interpolate && clocks_.view_clock().is_running()) moment.others = clocks_.view_clock().position(now_);
  if (tuning.interpolate && clocks_.input_clock().is_running()) {
    moment.mine = clocks_.input_clock().position(now_) - 1 - tuning.input_delay;
  }
  seats_->inputs().note_view(moment.predicted && tuning.predict_others ? moment.mine : moment.others);
  Interpolator& interpolator = interpolators_.at(static_cast<std::size_t>(feed));
  interpolator.take_over(interpolators_.at(static_cast<std::size_t>(other_than(feed))));
  return drawn = &interpolator.draw(buffer, moment);
}

}  // namespace netcore::detail
