// What travels on the live channel, once a tick each way. Headers cost more than the game does, so ticks and counters
// travel as their low bits, and the reader widens them toward what it expects.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "netcore/transport.hpp"
#include "wire/bits.hpp"
#include "wire/inputs.hpp"
#include "wire/messages.hpp"
#include "wire/snapshot_ack.hpp"
#include "wire/view_time.hpp"

namespace netcore::detail {

inline constexpr unsigned tick_bits = 16;
inline constexpr unsigned sequence_bits = 10;
inline constexpr unsigned epoch_bits = 6;
inline constexpr unsigned visit_bits = 3;

// The server takes no input that is stamped further ahead, so the client sends none.
inline constexpr Duration max_input_lead = std::chrono::seconds{2};

constexpr bool same_epoch(Epoch one, Epoch other) { return low_bits(one ^ other, epoch_bits) == 0; }
constexpr bool same_visit(Visit one, Visit other) { return low_bits(one ^ other, visit_bits) == 0; }

struct Acknowledgement {
  Epoch epoch = 0;
  Tick tick;
};

struct SnapshotAcknowledgement {
  Epoch epoch = 0;
  SnapshotAck snapshots;
};

// "This tick's packet arrived this long before I sent mine." From that the server sees the queue on its way down.
struct Heard {
  Tick tick;
  Duration held{};
  Duration blur{};           // the time between two updates, for all of which the packet may have lain unread
  std::uint8_t packets = 0;  // the low bits of how many had arrived with it
};

struct ClientPacket {
  Visit visit = 0;
  std::uint32_t sequence = 0;
  std::optional<Acknowledgement> frames;
  std::optional<SnapshotAcknowledgement> snapshot;
  std::optional<Heard> heard;
  std::optional<Duration> round_trip;  // for the server's metrics

  // For each tick from `first_input` on, one for each seat.
  Tick first_input;
  std::vector<Packed> inputs;
  // Empty, or one for each input: the moment that its player was looking at, if the server may not know it yet.
  std::vector<std::optional<ViewTime>> views;
};

void write_client_packet(BitWriter& out, const ClientPacket& packet, std::size_t seats);
// These throw DecodeError. Packets of both directions start with their visit, and one of another visit may have
// another number of seats.
Visit peek_visit(ByteView packet);
void read_client_packet(ByteView bytes, Tick server_tick, std::size_t seats, ClientPacket& packet);

// "Your packet arrived this long before I sealed this tick." That acknowledges its inputs, and gives the client both
// the round trip and the moment by which it must send, free of the effects of its own steering.
struct Echo {
  std::uint32_t sequence = 0;
  Duration held{};
};

// Totals for this link and room, and its budget.
struct LinkReport {
  std::uint64_t packets_received = 0;
  std::uint64_t packets_sent = 0;  // as their sequence numbers tell
  std::uint64_t inputs_due = 0;
  std::uint64_t inputs_late = 0;
  std::uint64_t inputs_refused = 0;
  std::uint64_t budget = 0;  // bytes a second; only its five leading bits travel
};

// Outside a room, the server answers each packet with this many bytes that mean nothing.
inline constexpr std::size_t sign_of_life_size = 1;

// After it, for each feed in turn: a flag, and if that is set the feed's epoch and data.
struct ServerHeader {
  Visit visit = 0;
  Tick tick;
  // In a tick's last packet, the ticks since the last one that the server sent any for. In others it is 0: they say
  // nothing about loss or timing.
  std::int64_t stride = 1;
  std::optional<Echo> echo;
  std::optional<LinkReport> report;
};

void write_server_header(BitWriter& out, const ServerHeader& header);
// A report's totals are widened toward those of `previous`. Throws DecodeError.
ServerHeader read_server_header(BitReader& in, Tick expected, const LinkReport& previous);

// What one feed's data may take of a packet, beside the largest header.
inline constexpr std::size_t feed_bits = (max_live_size - 24) * 8;

}  // namespace netcore::detail
