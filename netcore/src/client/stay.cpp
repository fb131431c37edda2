#include "client/stay.hpp"

#include <algorithm>
#include <cmath>

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_prediction = 500ms;
// However fast the game switches modes, its requests stay under the server's limit.
constexpr Duration between_starts = 100ms;
// Inputs that are later than this are not stamped at all.
constexpr Duration longest_backlog = 250ms;
// The view compares each picture with the one before, which may be this many ticks older.
constexpr std::int64_t ticks_between_pictures = 4;

Tick whole_ticks(double position) { return {static_cast<std::int64_t>(std::floor(position))}; }

}  // namespace

Stay::Stay(ClientContext& context, Session& session, LocalSeats& seats, const msg::Welcome& welcome)
    : context_{&context},
      session_{&session},
      seats_{&seats},
      room_{welcome.info},
      run_{welcome.run},
      timing_{context, room_},
      ledger_{context.events},
      frames_{context, room_, seats, ledger_},
      state_{context, room_, seats, ledger_} {}

Stay::~Stay() {
  ledger_.settle_through(Tick{INT64_MAX});
  for (Follower* follower : followers()) follower->stop();
}

void Stay::resume(const msg::Welcome& welcome, std::span<const msg::StartFeed> feeds) {
  visit_ = welcome.visit;
  listing_ = welcome.listing;
  first_input_ = welcome.first_input;
  timing_.start_link(welcome);
  for (Follower* follower : followers()) follower->stop();
  for (const msg::StartFeed& request : feeds) {
    if (includes(listing_.modes, request.feed)) follower(request.feed).start(request.epoch, context_->join_sent_at);
  }
  if (main_->phase() == FeedPhase::off) main_ = &follower(main_ == &frames_ ? Feed::state : Feed::frame);
  allow(listing_.modes);
}

void Stay::pause() { visit_.reset(); }

void Stay::allow(Mode modes) {
  listing_.modes = modes;
  if (modes == Mode::both) return;
  main_ = &follower(modes == Mode::frame ? Feed::frame : Feed::state);
  for (Follower* follower : followers()) {
    if (follower != main_ && follower->phase() != FeedPhase::off) stop(*follower);
  }
}

Follower& Stay::follower(Feed feed) { return feed == Feed::frame ? static_cast<Follower&>(frames_) : state_; }

void Stay::describe_need(msg::StartFeed& request) const {
  request.run = run_;
  if (request.feed == Feed::frame) frames_.describe_need(request);
}

void Stay::receive_packet(ByteView packet) {
  if (!visit_ || packet.size() == sign_of_life_size || !same_visit(peek_visit(packet), *visit_)) return;
  BitReader in{packet};
  const ServerHeader header = read_server_header(in, timing_.server_tick(), timing_.report());
  if (const std::optional<Tick> input = timing_.note_received(header)) seats_->acknowledge(*input);

  PacketNote* note = timing_.note_of(header.tick);
  if (in.read_flag()) frames_.receive_live(static_cast<Epoch>(in.read(epoch_bits)), header.tick, in, note);
  if (in.read_flag()) state_.receive_live(static_cast<Epoch>(in.read(epoch_bits)), header.tick, in, note);
}

void Stay::receive(const BulkMessage& message) {
  if (!visit_) return;
  if (const auto* base = std::get_if<msg::FrameBase>(&message)) frames_.receive(*base);
  if (const auto* frames = std::get_if<msg::Frames>(&message)) frames_.receive(*frames);
  if (const auto* snapshot = std::get_if<msg::Snapshot>(&message)) state_.receive(*snapshot);
}

void Stay::update() {
  views_ = {};
  timing_.steer();
  if (!visit_) return;

  frames_.advance(*session_);
  arrange_feeds();
  settle();
  // Inputs carry the acknowledgements. Only when none is due does a packet go for those alone.
  if (stamp_inputs() || context_->now >= next_bare_packet()) send_packet();
  seats_->send_commands(*session_);
  for (Follower* follower : followers()) predict(*follower);
  context_->stats.buffered = seats_->buffered() + frames_.buffered() + state_.buffered() + ledger_.size();
}

Time Stay::next_bare_packet() const { return sent_at_ + room_.tick_period() * (seats_->newest_stamp() ? 2 : 1); }

Time Stay::next_update() const {
  if (!visit_) return Time::max();
  if (frames_.is_behind()) return context_->now;
  const std::optional<Tick> stamp = seats_->newest_stamp();
  const Time due = stamp ? timing_.input_clock().time_of(*stamp + 1) : Time::max();
  return std::min(due > context_->now ? due : Time::max(), next_bare_packet());
}

void Stay::start(Follower& follower) {
  msg::StartFeed request{follower.feed(), ++context_->last_epoch, context_->options.base};
  describe_need(request);
  session_->send(request);
  follower.start(request.epoch, context_->now);
  next_start_ = context_->now + between_starts;
}

void Stay::stop(Follower& follower) {
  session_->send(msg::StopFeed{follower.feed()});
  follower.stop();
}

// A switch starts the new feed, waits until it has caught up, and only then drops the old one.
void Stay::arrange_feeds() {
  ClientOptions& options = context_->options;
  if (frames_.is_live() && options.base == Base::history) options.base = Base::cheapest;
  if (frames_.watch().keeps_diverging() && includes(listing_.modes, Feed::state)) {
    frames_.watch().forgive();
    options.mode = Mode::state;
    context_->notices.post(notice::ModeChanged{Mode::state, "this machine's world keeps differing from the server's"});
  }
  if (frames_.needs_repair()) start(frames_);

  for (Follower* follower : followers()) {
    Follower& other = this->follower(follower == &frames_ ? Feed::state : Feed::frame);
    const bool wanted = includes(options.mode, follower->feed());
    if (wanted && follower->phase() == FeedPhase::off && context_->now >= next_start_) start(*follower);

    const bool replaced = can_take_over(other, *follower);
    if (follower == main_ && replaced && !(wanted && follower->is_live())) main_ = &other;
    if (!wanted && follower->phase() != FeedPhase::off && follower != main_) stop(*follower);
    if (follower->phase() == FeedPhase::off) follower->timeline.clear();
  }
}

// No event may fall between the two, and the new feed must reach back to the moment that is being drawn.
bool Stay::can_take_over(const Follower& next, const Follower& old) const {
  if (!next.is_live()) return false;
  if (!old.is_live()) return true;
  return old.events_through() >= next.events_from() && next.events_from() <= view_tick() &&
         next.stats().confirmed >= old.stats().confirmed;
}

Tick Stay::view_tick() const {
  const TickClock& clock = timing_.view_clock();
  if (!context_->options.tuning.interpolate || !clock.is_running()) return timing_.server_tick();
  return whole_ticks(clock.position(context_->now));
}

void Stay::settle() {
  Tick confirmed = timing_.server_tick();
  Tick events = main_->events_through();
  for (const Follower* follower : followers()) {
    if (!follower->is_live()) continue;
    confirmed = std::min(confirmed, follower->stats().confirmed);
    events = std::min(events, follower->events_through());
  }
  seats_->forget_through(std::max(confirmed, timing_.server_tick() - max_input_lead / room_.tick_period()));
  ledger_.settle_through(main_->events_through());
  ledger_.forget_through(events);
  if (main_->is_live()) seats_->settle_commands(*main_->timeline.confirmed());
}

Stay::TickRange Stay::ticks_to_stamp(Time now) const {
  const TickClock& clock = timing_.input_clock();
  if (!visit_ || seats_->players().empty() || !clock.is_running()) return {Tick{1}, Tick{0}};
  const Tick due = whole_ticks(clock.position(now));
  const Tick last = std::min(due, timing_.furthest_input());
  const std::optional<Tick> newest = seats_->newest_stamp();

  // A room that waits wants every tick that it has not sealed.
  if (first_input_) return {std::max(newest ? *newest + 1 : *first_input_, timing_.server_tick() + 1), last};
  const bool goes_on = newest && due - *newest <= longest_backlog / room_.tick_period();
  return {goes_on ? *newest + 1 : due, last};
}

int Stay::inputs_due(Time now) const {
  const TickRange ticks = ticks_to_stamp(now);
  return static_cast<int>(std::max<std::int64_t>(0, ticks.last - ticks.first + 1));
}

bool Stay::stamp_inputs() {
  TickRange ticks = ticks_to_stamp(context_->now);
  // A game that queues its inputs was told how many are due before this update moved the clock.
  ticks.last = std::min(ticks.last, ticks.first + (seats_->most_stampable() - 1));
  if (ticks.first > ticks.last) return false;
  timing_.note_stamping_delay(context_->now - timing_.input_clock().time_of(ticks.first));
  for (Tick tick = ticks.first; tick <= ticks.last; tick = tick + 1) seats_->stamp(tick);
  context_->stats.input_tick = ticks.last;
  return true;
}

void Stay::send_packet() {
  const Time now = context_->now;
  packet_.visit = *visit_;
  packet_.sequence = timing_.note_sent(seats_->newest_stamp().value_or(Tick{}));
  packet_.frames = frames_.acknowledgement();
  packet_.snapshot = state_.acknowledgement();
  packet_.round_trip.reset();
  if (now - round_trip_told_at_ >= 1s && context_->stats.round_trip > Duration{}) {
    packet_.round_trip = context_->stats.round_trip;
    round_trip_told_at_ = now;
  }

  std::size_t most_ticks = max_inputs_per_packet;
  do {
    seats_->write_inputs(timing_.server_tick(), std::exchange(most_ticks, most_ticks / 2), packet_);
    bits_.clear();
    write_client_packet(bits_, packet_, seats_->players().size());
  } while (bits_.bytes().size() > max_live_size);
  session_->send_live(bits_.bytes());
  sent_at_ = now;
}

void Stay::predict(Follower& follower) {
  const Tuning& tuning = context_->options.tuning;
  Timeline& timeline = follower.timeline;
  if (follower.phase() == FeedPhase::off || !timeline.confirmed()) return;

  const Tick confirmed = timeline.confirmed()->tick();
  const std::optional<Tick> stamp = seats_->newest_stamp();
  const bool replaying =
      follower.phase() == FeedPhase::catching_up && timing_.server_tick() - confirmed > room_.tick_rate;
  Tick target = confirmed;
  if (tuning.predict && !replaying && !timeline.confirmed()->core().finished) {
    // With no inputs of its own, a client predicts only as far as the view must extrapolate.
    target = std::min(stamp ? *stamp - tuning.input_delay : view_tick() + 1,
                      confirmed + longest_prediction / room_.tick_period());
  }
  timeline.predict(target, &follower == main_ && stamp && follower.is_live() ? &ledger_ : nullptr);
  timeline.forget_before(tuning.interpolate ? view_tick() - ticks_between_pictures : confirmed);
  follower.stats().predicted = timeline.newest()->tick();
}

bool Stay::is_playing() const {
  const auto is_seated = [this](PlayerId player) { return main_->timeline.confirmed()->ledger(player) != nullptr; };
  return visit_ && main_->is_live() && timing_.input_clock().is_running() &&
         std::ranges::all_of(seats_->players(), is_seated);
}

const Timeline* Stay::timeline(Feed feed) const {
  const Follower& chosen = feed == Feed::frame ? static_cast<const Follower&>(frames_) : state_;
  return chosen.phase() != FeedPhase::off && chosen.timeline.confirmed() ? &chosen.timeline : nullptr;
}

const Simulation* Stay::view(Feed feed) {
  const Simulation*& drawn = views_.at(static_cast<std::size_t>(feed));
  if (drawn || !timeline(feed)) return drawn;

  Follower& chosen = follower(feed);
  const Time now = context_->now;
  const Tuning& tuning = context_->options.tuning;
  View::Moment moment{.now = now,
                      .mine = static_cast<double>(chosen.timeline.newest()->tick().value),
                      .others = static_cast<double>(chosen.timeline.confirmed()->tick().value),
                      .predicted = tuning.predict && !seats_->players().empty(),
                      .tuning = tuning};
  if (tuning.interpolate && timing_.view_clock().is_running()) moment.others = timing_.view_clock().position(now);
  if (tuning.interpolate && timing_.input_clock().is_running()) {
    moment.mine = timing_.input_clock().position(now) - 1 - tuning.input_delay;
  }
  chosen.view.take_over(follower(feed == Feed::frame ? Feed::state : Feed::frame).view);
  return drawn = &chosen.view.draw(chosen.timeline, moment);
}

}  // namespace netcore::detail
