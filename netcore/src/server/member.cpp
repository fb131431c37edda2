#include "server/member.hpp"

#include <algorithm>
#include <utility>

#include "server/room.hpp"

namespace netcore::detail {

Member::Member(Context& context, Room& room, Connection& connection, Visit visit, std::vector<Seat*> seats)
    : context_{&context}, room_{&room}, connection_{&connection}, visit_{visit}, seats_{std::move(seats)} {
  for (const Seat* seat : seats_) players_.push_back(seat->player());
}

void Member::start_feed(msg::StartFeed request) {
  if (!includes(room_->options().modes, request.feed)) return;
  if (request.feed == Feed::state) {
    state_feed_.emplace(request.epoch, room_->replication());
  } else {
    if (request.run != room_->run()) request.have.reset();
    if (request.repair && !room_->info().relay) room_->note_desync(*this, request.have.value_or(room_->tick()));
    const bool replays_all = room_->info().relay ? !request.have || request.repair : request.base == Base::history;
    if (replays_all && !connection_->may_have_history()) {
      if (room_->info().relay)
        return connection_->end({Reason::over_limit, "this client asked for the history too often"});
      request.base = Base::keyframe;
    }
    frame_feed_.emplace(request, room_->log(), room_->keyframes());
  }
  connection_->ask_to_pump();
}

void Member::stop_feed(Feed feed) {
  if (feed == Feed::frame) {
    frame_feed_.reset();
  } else {
    state_feed_.reset();
  }
}

void Member::allow(Mode modes) {
  for (const Feed feed : {Feed::frame, Feed::state}) {
    if (!includes(modes, feed)) stop_feed(feed);
  }
  mode_news_.emplace_back(msg::Modes{modes});
  connection_->ask_to_pump();
}

void Member::ask_to_switch(Mode mode) {
  // However often the room's creator asks, a slow link queues one.
  if (!mode_news_.empty() && std::holds_alternative<msg::SwitchMode>(mode_news_.back())) mode_news_.pop_back();
  mode_news_.emplace_back(msg::SwitchMode{mode});
  connection_->ask_to_pump();
}

void Member::receive_packet(ByteView bytes) {
  if (!same_visit(peek_visit(bytes), visit_)) return;
  ClientPacket& packet = context_->incoming;
  read_client_packet(bytes, room_->tick(), seats_.size(), packet);
  if (!arrivals_.add(packet.sequence)) return;

  unechoed_ = Arrival{packet.sequence, context_->now};
  if (packet.round_trip) context_->stats.round_trips.add(*packet.round_trip);
  take_acknowledgements(packet);
  // Last, as the game checks them, and a room that fails takes its members with it.
  room_->guard([&] { take_inputs(packet); });
}

void Member::take_acknowledgements(const ClientPacket& packet) {
  const auto take = [this](auto& feed, const std::optional<Acknowledgement>& acknowledgement) {
    if (!feed || !acknowledgement || !same_epoch(acknowledgement->epoch, feed->epoch())) return;
    if (!feed->acknowledge(acknowledgement->tick)) ++context_->stats.malformed;
  };
  take(frame_feed_, packet.frames);
  take(state_feed_, packet.snapshot);
}

void Member::take_inputs(const ClientPacket& packet) {
  const std::int64_t lead = max_input_lead / room_->info().tick_period();
  for (std::size_t index = 0; index < packet.inputs.size(); ++index) {
    Seat& seat = *seats_[index % seats_.size()];
    const Tick stamp = packet.first_input + static_cast<std::int64_t>(index / seats_.size());
    if (!seat.is_new(stamp) || stamp < room_->tick() - 4 * lead) continue;

    const bool too_early = stamp > room_->tick() + lead;
    const Packed& input = packet.inputs[index];
    const bool valid = !too_early && (seat.holds(input) || room_->accepts(input));
    if (!too_early) seat.add_input(stamp, valid ? std::optional{input} : std::nullopt);
    if (valid) continue;
    ++inputs_refused_;
    ++context_->stats.inputs_refused;
  }
}

void Member::receive_command(msg::Command command) {
  if (command.seat >= seats_.size()) fail_to_decode("a command is for a seat that the client does not hold");
  const Tick stamp = std::min(command.tick, room_->tick() + max_input_lead / room_->info().tick_period());
  if (!seats_[command.seat]->add_command(command.number, stamp, std::move(command.payload))) {
    fail_to_decode("a command is out of order");
  }
}

void Member::send_tick() {
  const ServerHeader header = header_of_tick();
  const BitWriter* frames = write_frames();
  const BitWriter* snapshot = write_snapshot();
  if (frames && snapshot && frames->size() + snapshot->size() > feed_bits) {
    send(header, frames, nullptr);
    send({.visit = visit_, .tick = header.tick, .on_time = false}, nullptr, snapshot);
  } else {
    send(header, frames, snapshot);
  }
}

void Member::send_again() { send({.visit = visit_, .tick = room_->tick(), .on_time = false}, write_frames(), nullptr); }

ServerHeader Member::header_of_tick() {
  ServerHeader header{.visit = visit_, .tick = room_->tick()};
  if (const auto arrival = std::exchange(unechoed_, std::nullopt)) {
    header.echo = Echo{arrival->sequence, context_->now - arrival->at};
  }
  // Not on the ticks whose frames carry a hash, to keep packets even.
  if (room_->info().hashes(header.tick + 1)) header.report = report();
  return header;
}

LinkReport Member::report() const {
  LinkReport report{
      .packets_received = arrivals_.received(), .packets_sent = arrivals_.sent(), .inputs_refused = inputs_refused_};
  for (const Seat* seat : seats_) {
    report.inputs_due += seat->inputs_due();
    report.inputs_late += seat->inputs_late();
  }
  return report;
}

Viewer Member::viewer() {
  if (!players_.empty()) return {players_};
  const Roster& roster = room_->world()->core().roster;
  if (!roster.find(followed_) && !roster.players().empty()) followed_ = roster.players().front().id;
  return {{&followed_, 1}, true};
}

const BitWriter* Member::write_frames() {
  if (!frame_feed_) return nullptr;
  BitWriter& bits = context_->frames;
  bits.clear();
  if (!frame_feed_->write_live(bits)) {
    connection_->ask_to_pump();
    return nullptr;
  }
  context_->stats.frame_bytes += bytes_for(bits.size());
  return &bits;
}

const BitWriter* Member::write_snapshot() {
  if (!state_feed_) return nullptr;
  BitWriter& bits = context_->snapshot;
  bits.clear();
  if (!state_feed_->write_live(viewer(), context_->workbench, bits)) {
    connection_->ask_to_pump();
    return nullptr;
  }
  context_->stats.state_bytes += bytes_for(bits.size());
  return &bits;
}

void Member::send(const ServerHeader& header, const BitWriter* frames, const BitWriter* snapshot) {
  BitWriter& out = context_->outgoing;
  out.clear();
  write_server_header(out, header);
  const auto add = [&out](const auto& feed, const BitWriter* bits) {
    out.write_flag(bits != nullptr);
    if (!bits) return;
    out.write(feed->epoch(), epoch_bits);
    out.append(bits->reader());
  };
  add(frame_feed_, frames);
  add(state_feed_, snapshot);
  connection_->send_live(out.bytes());
}

std::optional<BulkMessage> Member::next_bulk() {
  if (!mode_news_.empty()) {
    std::optional<BulkMessage> news{std::move(mode_news_.front())};
    mode_news_.erase(mode_news_.begin());
    return news;
  }

  // The state feed goes first: its base is small, and must not wait behind an hour of frames.
  std::optional<BulkMessage> message;
  if (state_feed_) message = state_feed_->next_bulk(viewer(), context_->workbench);
  if (!message && frame_feed_) message = frame_feed_->next_bulk();
  if (!message) return std::nullopt;

  ServerStats& stats = context_->stats;
  if (const auto* snapshot = std::get_if<msg::Snapshot>(&*message)) stats.state_bytes += snapshot->bits.size();
  if (const auto* frames = std::get_if<msg::Frames>(&*message)) stats.frame_bytes += frames->bits.size();
  if (const auto* base = std::get_if<msg::FrameBase>(&*message)) stats.frame_bytes += base->keyframe.size();
  return message;
}

}  // namespace netcore::detail
