#include "server/setup.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "transport/crypto.hpp"
#include "transport/enet_transport.hpp"
#include "transport/secure_transport.hpp"

namespace netcore::detail {
namespace {

constexpr int most_players = 4000;
constexpr int most_of_anything = 1'000'000;

void check(const char* name, std::int64_t value, std::int64_t low, std::int64_t high) {
  if (value >= low && value <= high) return;
  throw std::invalid_argument{std::string{"the limit \""} + name + "\" must be from " + std::to_string(low) + " to " +
                              std::to_string(high) + ", not " + std::to_string(value)};
}

void check(const Limits& limits) {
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
  check("send_queue", static_cast<std::int64_t>(limits.send_queue), 16384, 1 << 30);
  // Live packets carry only the low bits of ticks and sequence numbers, and a longer gap would be ambiguous.
  check("silence_timeout, in milliseconds", limits.silence_timeout / std::chrono::milliseconds{1}, 500, 60'000);
  check("review_timeout, in milliseconds", limits.review_timeout / std::chrono::milliseconds{1}, 1, 600'000);
}

std::unique_ptr<Transport> listen(Context& context, const std::function<Bytes(ByteView)>& answer_query) {
  const Limits& limits = context.limits();
  EnetOptions enet;
  enet.listen = Address{resolve(context.options.bind).host, context.options.port};
  // The spare links are for clients that reconnect, look at the lobbies, or must be told that the server is full.
  enet.max_links =
      std::min(max_enet_links, static_cast<std::size_t>(limits.players + std::max(64, limits.players / 8)));
  enet.max_per_address = static_cast<std::size_t>(limits.connections_per_address);
  enet.max_half_open = static_cast<std::size_t>(limits.half_open);
  enet.connects_per_second = static_cast<std::uint32_t>(limits.handshakes_per_second);
  enet.max_backlog = std::max(enet.max_backlog, 2 * limits.send_queue);
  enet.warn = [&context](std::string text) { context.events.post({.text = std::move(text)}); };
  if (context.options.discoverable) {
    enet.answer_query = [answer_query](Address /*from*/, ByteView query) { return answer_query(query); };
  }
  return open_enet(enet);
}

}  // namespace

std::uint64_t Context::random() {
  if (dice) return dice->next();
  std::uint64_t number = 0;
  random_bytes(std::as_writable_bytes(std::span{&number, 1}));
  return number;
}

void set_up(Context& context, std::unique_ptr<Transport> transport,
            const std::function<Bytes(ByteView)>& answer_query) {
  const ServerOptions& options = context.options;
  check(options.limits);
  if (options.seed) context.dice.emplace(*options.seed);
  if (!options.data_dir.empty()) context.journals.emplace(options.data_dir, options.limits);
  if (options.key) {
    context.key = *options.key;
  } else {
    context.key = context.journals ? context.journals->key(make_secret_key) : make_secret_key();
  }

  if (!transport) transport = listen(context, answer_query);
  const SecureOptions secure{.handshakes_per_second = static_cast<std::uint32_t>(options.limits.handshakes_per_second)};
  context.transport = options.encrypt ? secure_server(std::move(transport), context.key, secure) : std::move(transport);
}

}  // namespace netcore::detail
