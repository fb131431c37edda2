#include "wire/live.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace netcore::detail {
namespace {

using std::chrono::milliseconds;

constexpr unsigned total_bits = 12;
constexpr unsigned rough_bits = 5;
constexpr unsigned heard_tick_bits = 11;
constexpr unsigned view_time_bits = 20;
constexpr unsigned blur_bits = 4;
constexpr milliseconds blur_step{7};
constexpr unsigned usual_milliseconds_bits = 5;
constexpr std::int64_t most_milliseconds = 60'000;

constexpr std::array report_totals{&LinkReport::packets_received, &LinkReport::packets_sent, &LinkReport::inputs_due,
                                   &LinkReport::inputs_late, &LinkReport::inputs_refused};

void write_tick(BitWriter& out, Tick tick) { out.write(static_cast<std::uint64_t>(tick.value), tick_bits); }
Tick read_tick(BitReader& in, Tick expected) { return {widen(in.read(tick_bits), tick_bits, expected.value)}; }

std::uint32_t read_counter(BitReader& in, unsigned bits) { return static_cast<std::uint32_t>(in.read(bits)); }

void write_duration(BitWriter& out, Duration duration) {
  const std::int64_t rounded = std::chrono::round<milliseconds>(duration).count();
  out.write_small(static_cast<std::uint64_t>(std::clamp<std::int64_t>(rounded, 0, most_milliseconds)),
                  usual_milliseconds_bits);
}

Duration read_duration(BitReader& in) {
  return milliseconds{std::min(static_cast<std::int64_t>(in.read_small(usual_milliseconds_bits)), most_milliseconds)};
}

void write_acknowledgement(BitWriter& out, const std::optional<Acknowledgement>& acknowledgement) {
  out.write_flag(acknowledgement.has_value());
  if (!acknowledgement) return;
  out.write(acknowledgement->epoch, epoch_bits);
  write_tick(out, acknowledgement->tick);
}

std::optional<Acknowledgement> read_acknowledgement(BitReader& in, Tick server_tick) {
  if (!in.read_flag()) return std::nullopt;
  return Acknowledgement{read_counter(in, epoch_bits), read_tick(in, server_tick)};
}

void write_acknowledgement(BitWriter& out, const std::optional<SnapshotAcknowledgement>& acknowledgement) {
  if (!acknowledgement) return out.write_flag(false);
  write_acknowledgement(out, Acknowledgement{acknowledgement->epoch, acknowledgement->snapshots.through});
  write_gaps(out, acknowledgement->snapshots);
}

std::optional<SnapshotAcknowledgement> read_snapshot_acknowledgement(BitReader& in, Tick server_tick) {
  const std::optional<Acknowledgement> newest = read_acknowledgement(in, server_tick);
  if (!newest) return std::nullopt;
  SnapshotAcknowledgement acknowledgement{newest->epoch, {.through = newest->tick}};
  read_gaps(in, acknowledgement.snapshots);
  return acknowledgement;
}

void write_heard(BitWriter& out, const std::optional<Heard>& heard) {
  out.write_flag(heard.has_value());
  if (!heard) return;
  out.write(static_cast<std::uint64_t>(heard->tick.value), heard_tick_bits);
  write_duration(out, heard->held);
  out.write(static_cast<std::uint64_t>(std::clamp<std::int64_t>(heard->blur / blur_step, 0, (1 << blur_bits) - 1)),
            blur_bits);
  out.write(heard->packets, 8);
}

std::optional<Heard> read_heard(BitReader& in, Tick server_tick) {
  if (!in.read_flag()) return std::nullopt;
  const auto age = low_bits(static_cast<std::uint64_t>(server_tick.value) - in.read(heard_tick_bits), heard_tick_bits);
  return Heard{server_tick - static_cast<std::int64_t>(age), read_duration(in), blur_step * read_counter(in, blur_bits),
               static_cast<std::uint8_t>(in.read(8))};
}

void write_roughly(BitWriter& out, std::uint64_t value) {
  const unsigned dropped = std::max(width_of(value), rough_bits) - rough_bits;
  out.write(dropped, rough_bits);
  out.write(value >> dropped, rough_bits);
}

std::uint64_t read_roughly(BitReader& in) {
  const std::uint64_t dropped = in.read(rough_bits);
  return in.read(rough_bits) << dropped;
}

// They end the packet. With one they take more than the padding of a byte, so with none they need not take a bit.
void write_views(BitWriter& out, std::span<const std::optional<ViewTime>> views) {
  if (std::ranges::all_of(views, [](const auto& view) { return !view; })) return;
  std::optional<ViewTime> before;
  for (const std::optional<ViewTime>& view : views) {
    out.write_flag(view != before);
    if (std::exchange(before, view) == view) continue;
    out.write_flag(view.has_value());
    if (view) out.write(static_cast<std::uint64_t>(*view), view_time_bits);
  }
}

void read_views(BitReader& in, Tick server_tick, ClientPacket& packet) {
  packet.views.resize(in.left() >= 8 ? packet.inputs.size() : 0);
  std::optional<ViewTime> before;
  for (std::optional<ViewTime>& view : packet.views) {
    if (in.read_flag()) {
      before.reset();
      if (in.read_flag()) before = widen(in.read(view_time_bits), view_time_bits, view_time_of(server_tick));
    }
    view = before;
  }
}

// The two smallest trade places, so that the usual one takes a bit.
constexpr std::uint64_t swap_lowest(std::uint64_t stride) { return stride < 2 ? 1 - stride : stride; }

}  // namespace

void write_client_packet(BitWriter& out, const ClientPacket& packet, std::size_t seats) {
  out.write(packet.visit, visit_bits);
  out.write(packet.sequence, sequence_bits);
  write_acknowledgement(out, packet.frames);
  write_acknowledgement(out, packet.snapshot);
  write_heard(out, packet.heard);
  out.write_flag(packet.round_trip.has_value());
  if (packet.round_trip) write_duration(out, *packet.round_trip);

  write_inputs(out, packet.inputs, seats);
  if (!packet.inputs.empty()) write_tick(out, packet.first_input);
  write_views(out, packet.views);
}

Visit peek_visit(ByteView packet) {
  BitReader in{packet};
  return read_counter(in, visit_bits);
}

void read_client_packet(ByteView bytes, Tick server_tick, std::size_t seats, ClientPacket& packet) {
  BitReader in{bytes};
  packet.visit = read_counter(in, visit_bits);
  packet.sequence = read_counter(in, sequence_bits);
  packet.frames = read_acknowledgement(in, server_tick);
  packet.snapshot = read_snapshot_acknowledgement(in, server_tick);
  packet.heard = read_heard(in, server_tick);
  packet.round_trip = in.read_flag() ? std::optional{read_duration(in)} : std::nullopt;

  read_inputs(in, seats, packet.inputs);
  if (!packet.inputs.empty()) packet.first_input = read_tick(in, server_tick);
  read_views(in, server_tick, packet);
  in.expect_end();
}

void write_server_header(BitWriter& out, const ServerHeader& header) {
  out.write(header.visit, visit_bits);
  write_tick(out, header.tick);
  out.write_small(swap_lowest(static_cast<std::uint64_t>(header.stride)));
  out.write_flag(header.echo.has_value());
  if (header.echo) {
    out.write(header.echo->sequence, sequence_bits);
    write_duration(out, header.echo->held);
  }
  out.write_flag(header.report.has_value());
  if (header.report) {
    for (const auto total : report_totals) out.write((*header.report).*total, total_bits);
    write_roughly(out, header.report->budget);
  }
}

ServerHeader read_server_header(BitReader& in, Tick expected, const LinkReport& previous) {
  ServerHeader header{.visit = read_counter(in, visit_bits),
                      .tick = read_tick(in, expected),
                      .stride = static_cast<std::int64_t>(swap_lowest(in.read_small()))};
  if (header.stride > max_tick_rate) fail_to_decode("a value is outside its range");
  if (in.read_flag()) header.echo = Echo{read_counter(in, sequence_bits), read_duration(in)};
  if (in.read_flag()) {
    header.report = previous;
    // Totals never fall, so a report that was overtaken changes nothing.
    for (const auto total : report_totals) {
      const auto known = static_cast<std::int64_t>(previous.*total);
      (*header.report).*total =
          static_cast<std::uint64_t>(std::max(known, widen(in.read(total_bits), total_bits, known)));
    }
    header.report->budget = read_roughly(in);
  }
  return header;
}

}  // namespace netcore::detail
