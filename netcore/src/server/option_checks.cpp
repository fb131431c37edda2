#include "server/option_checks.hpp"

#include <stdexcept>

#include "netcore/text.hpp"

namespace netcore::detail {
namespace {

constexpr Duration longest_input_wait = std::chrono::seconds{5};
constexpr int most_players = 4000;
constexpr int most_of_anything = 1'000'000;

void check(const char* name, std::int64_t value, std::int64_t low, std::int64_t high) {
  if (value >= low && value <= high) return;
  throw std::invalid_argument{std::string{"the limit \""} + name + "\" must be from " + std::to_string(low) + " to " +
                              std::to_string(high) + ", not " + std::to_string(value)};
}

}  // namespace

void check_limits(const Limits& limits) {
  check("players", limits.players, 1, most_players);
  check("rooms", limits.rooms, 1, most_of_anything);
  check("connections_per_address", limits.connections_per_address, 1, most_of_anything);
  check("seats_per_address", limits.seats_per_address, 1, most_of_anything);
  check("rooms_per_address", limits.rooms_per_address, 0, most_of_anything);
  check("handshakes_per_second", limits.handshakes_per_second, 1, most_of_anything);
  check("half_open", limits.half_open, 1, most_of_anything);
  check("name_size", limits.name_size, 1, 1024);
  check("message_size", limits.message_size, 256, max_reliable_size);
  check("command_size", limits.command_size, 0, max_command_size);
  check("packets_per_second", limits.packets_per_second, 1, most_of_anything);
  check("commands_per_second", limits.commands_per_second, 1, most_of_anything);
  check("requests_per_second", limits.requests_per_second, 1, most_of_anything);
  check("history_per_minute", limits.history_per_minute, 0, most_of_anything);
  check("bytes_per_second", limits.bytes_per_second, 2000, 1 << 30);
  check("send_rate", limits.send_rate, 4, most_of_anything);
  check("send_queue", static_cast<std::int64_t>(limits.send_queue), 16384, 1 << 30);
  // Live packets carry only the low bits of ticks and sequence numbers, and a longer gap would be ambiguous.
  check("silence_timeout, in milliseconds", limits.silence_timeout / std::chrono::milliseconds{1}, 500, 60'000);
  check("review_timeout, in milliseconds", limits.review_timeout / std::chrono::milliseconds{1}, 1, 600'000);
}

std::string fault_in_name(std::string_view what, std::string_view name, const Limits& limits) {
  const std::string whose = "a " + std::string{what} + "'s name ";
  if (name.empty()) return whose + "cannot be empty";
  if (std::ssize(name) > limits.name_size)
    return whose + "can have at most " + std::to_string(limits.name_size) + " bytes";
  if (!is_printable(name)) return whose + "must be UTF-8 text with no control characters";
  if ((what == "room" || what == "lobby") && name.find('/') != std::string_view::npos)
    return whose + "cannot have a '/'";
  return {};
}

std::string fault_in(const RoomOptions& options) {
  if (options.tick_rate < min_tick_rate || options.tick_rate > max_tick_rate) {
    return "the tick rate must be from 10 to 240, not " + std::to_string(options.tick_rate);
  }
  if (options.size < 1 || options.size > max_room_size) {
    return "a room's size must be from 1 to 1000, not " + std::to_string(options.size);
  }
  if (options.spectators < 0) return "a room's number of spectators cannot be negative";
  if (options.input_wait < Duration{} || options.input_wait > longest_input_wait) {
    return "a room can wait for an input from 0 to 5 seconds";
  }
  if (options.seat_expiry < Duration{} || options.room_expiry.value_or(Duration{}) < Duration{}) {
    return "an expiry cannot be negative";
  }
  return {};
}

std::string fault_in_modes(Mode modes, Mode allowed) {
  if (allowed == Mode::both || modes == allowed || modes == Mode::automatic) return {};
  return "this lobby only allows " + std::string{name_of(allowed)} + " sync";
}

}  // namespace netcore::detail
