#include "netcore/testing/match.hpp"

#include <algorithm>
#include <deque>
#include <ostream>
#include <stdexcept>
#include <thread>

#include "auditor.hpp"
#include "client_link.hpp"

namespace netcore::testing {
namespace {

using namespace std::chrono_literals;

constexpr Address memory_server{0x0a000001, default_port};
constexpr Time virtual_start{1h};
constexpr Duration relay_pace = 1ms;

SecretKey key_from(Dice dice) {
  SecretKey key{};
  for (std::uint8_t& byte : key) byte = static_cast<std::uint8_t>(dice.next());
  return key;
}

struct ClientMachine {
  ClientOptions options;
  detail::ClientLink link;
  Duration picture{};
  detail::Interceptor interceptor;
  std::shared_ptr<AnyClient> client;

  Time due;
  Time last_update;
  double drift = 0;
  Duration gained{};

  std::vector<Notice> notices;
  detail::Auditor::File file;

  Time clock_at(Time now) {
    gained += std::chrono::round<Duration>((now - std::exchange(last_update, now)) * drift);
    return now + gained;
  }

  // One that left, or never asked for a room, has nothing to agree on.
  [[nodiscard]] bool wants_room() const {
    if (!client) return false;
    if (client->why_out()) return client->why_out()->reason != Reason::left;
    return client->status() != Status::in_lobby && client->status() != Status::ended;
  }
};

}  // namespace

class AnyMatch::Impl {
 public:
  Impl(MatchOptions match_options, GameBinding game_binding)
      : options{std::move(match_options)}, binding{std::move(game_binding)} {
    if (options.picture <= 0s || options.server_pace <= 0s) {
      throw std::invalid_argument{"a match needs a picture and a server_pace that are longer than zero"};
    }
    if (options.network == Network::memory) network.emplace(options.seed);
    start = now = network ? virtual_start : netcore::now();
    options.server.bind = "127.0.0.1";
    options.server.port = 0;
    options.server.sockets.clear();
    options.server.encrypt = options.encrypt;
    options.server.seed = options.seed;
    if (!options.server.key && options.server.data_dir.empty()) options.server.key = key_from(Dice{options.seed});
  }

  void start_server() {
    server.emplace(options.server, network ? network->listen(memory_server) : nullptr);
    server_address = server->address();
    options.server.port = server_address.port;
    ++*options.server.seed;  // The rooms of its next life are other rooms.
    server_due = now;
    if (options.relay) {
      server->host_relay(options.lobby);
    } else {
      binding.host(*server, options.lobby);
    }
    if (options.on_start) options.on_start(*server);
  }

  void start_client(std::size_t index) {
    ClientMachine& machine = machines.at(index);
    machine.options.address = to_string(machine.link.server_address());
    machine.options.encrypt = options.encrypt;
    if (network) machine.options.catch_up_time.reset();  // It goes by the real clock.
    machine.client = binding.make_client(machine.options, machine.link.open_transport(now, machine.interceptor));
    machine.file = {};
    machine.last_update = now;
    // Machines do not draw in step.
    machine.due = now + machine.picture * Dice{options.seed}.keyed(index).between(0, 999) / 1000;
  }

  // Goes to the next moment at which something is due, but not past `end`.
  void step(Time end) {
    advance_to(std::min(end, next_due()));
    for (ClientMachine& machine : machines) machine.link.update(now);
    if (server && server_due <= now) update_server();
    for (std::size_t index = 0; index < machines.size(); ++index) {
      if (machines[index].client && machines[index].due <= now) update_client(index);
    }
  }

  MatchOptions options;
  GameBinding binding;
  std::optional<MemoryNetwork> network;
  Time start;
  Time now;

  std::optional<Server> server;
  Address server_address;
  Time server_due;
  std::function<void(Server&)> program;
  std::vector<ServerEvent> server_events;

  std::deque<ClientMachine> machines;
  Hook before_update;
  Hook after_update;

  detail::Auditor auditor;
  Verdict verdict;

 private:
  [[nodiscard]] Time next_due() const {
    Time due = now + (network ? options.picture : relay_pace);
    if (server) due = std::min(due, server_due);
    for (const ClientMachine& machine : machines) {
      if (machine.client) due = std::min(due, machine.due);
    }
    return due;
  }

  void advance_to(Time time) {
    if (!network) std::this_thread::sleep_until(time);
    now = network ? std::max(now, time) : netcore::now();
  }

  void update_server() {
    server_due = now + options.server_pace;
    server->update(now);
    auditor.after_server_update(*server);
    if (program) program(*server);
  }

  void update_client(std::size_t index) {
    ClientMachine& machine = machines[index];
    machine.due = now + machine.picture;
    if (before_update) before_update(index);
    if (!machine.client) return;
    machine.client->update(machine.clock_at(now));
    const std::string fault = auditor.audit(*machine.client, machine.file);
    if (verdict && !fault.empty()) verdict.fault = "client " + std::to_string(index) + ": " + fault;
    if (after_update) after_update(index);
  }
};

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  return out << (verdict ? "all is well" : verdict.fault);
}

AnyMatch::AnyMatch(MatchOptions options, GameBinding binding)
    : impl_{std::make_unique<Impl>(std::move(options), std::move(binding))} {
  impl_->start_server();
  for (int player = 0; player < impl_->options.players; ++player) add_client();
}

AnyMatch::~AnyMatch() = default;

void AnyMatch::run(Duration duration) {
  for (const Time end = now() + duration; now() < end;) impl_->step(end);
}

bool AnyMatch::run_until(const std::function<bool()>& done, Duration limit) {
  for (const Time end = now() + limit; !done(); impl_->step(end)) {
    if (now() >= end) return false;
  }
  return true;
}

Verdict AnyMatch::settle(Duration limit) {
  const Time end = now() + limit;
  do {
    run(impl_->options.picture);
  } while (now() < end && never_disagreed() && !all_agree());
  return all_agree();
}

Time AnyMatch::now() const { return impl_->now; }
Duration AnyMatch::elapsed() const { return impl_->now - impl_->start; }

Verdict AnyMatch::all_agree() const {
  if (!impl_->verdict) return impl_->verdict;
  for (std::size_t index = 0; index < size(); ++index) {
    const ClientMachine& machine = impl_->machines[index];
    if (!machine.wants_room()) continue;
    const LinkFaults& down = machine.link.conditions().down;
    const std::string fault = impl_->auditor.why_not_in_step(*machine.client, 1s + down.delay + down.jitter);
    if (!fault.empty()) return {"client " + std::to_string(index) + ": " + fault};
  }
  return {};
}

Verdict AnyMatch::never_disagreed() const { return impl_->verdict; }

ClientOptions AnyMatch::client_options() const {
  ClientOptions options{.mode = impl_->options.mode, .password = impl_->options.server.password};
  options.tuning = impl_->options.tuning;
  if (impl_->options.encrypt && impl_->server) options.server_key = impl_->server->public_key();
  options.join->names = {"player " + std::to_string(size())};
  if (impl_->options.relay) options.join->settings = impl_->binding.settings;
  return options;
}

std::size_t AnyMatch::add_client(std::optional<ClientOptions> options, std::optional<LinkConditions> link) {
  Impl& impl = *impl_;
  const std::size_t index = size();
  detail::ClientLink client_link{impl.network ? &*impl.network : nullptr, impl.server_address,
                                 impl.options.seed + index};
  client_link.set_conditions(link.value_or(impl.options.link));
  impl.machines.push_back(
      {options ? std::move(*options) : client_options(), std::move(client_link), impl.options.picture});
  impl.start_client(index);
  return index;
}

std::size_t AnyMatch::add_client(Mode mode) {
  ClientOptions options = client_options();
  options.mode = mode;
  return add_client(options);
}

std::size_t AnyMatch::add_spectator(Mode mode) {
  ClientOptions options = client_options();
  options.mode = mode;
  options.join->names.clear();
  return add_client(options);
}

std::size_t AnyMatch::size() const { return impl_->machines.size(); }
bool AnyMatch::is_running(std::size_t index) const { return impl_->machines.at(index).client != nullptr; }

AnyClient& AnyMatch::any_client(std::size_t index) const {
  if (!is_running(index)) throw std::logic_error{"client " + std::to_string(index) + " has crashed"};
  return *impl_->machines[index].client;
}

void AnyMatch::set_link(std::size_t index, const LinkConditions& link) {
  impl_->machines.at(index).link.set_conditions(link);
}

void AnyMatch::cut_link(std::size_t index, Duration duration) {
  impl_->machines.at(index).link.cut_until(now() + duration);
}

void AnyMatch::freeze(std::size_t index, Duration duration) { impl_->machines.at(index).due = now() + duration; }
void AnyMatch::set_drift(std::size_t index, double drift) { impl_->machines.at(index).drift = drift; }

void AnyMatch::set_picture(std::size_t index, Duration picture) {
  if (picture <= 0s) throw std::invalid_argument{"a picture must be longer than zero"};
  impl_->machines.at(index).picture = picture;
}

void AnyMatch::crash(std::size_t index) {
  ClientMachine& machine = impl_->machines.at(index);
  if (!machine.client) return;
  machine.options.mode = machine.client->mode();
  machine.options.tuning = machine.client->tuning();
  if (std::vector<std::string> tokens = machine.client->tokens(); !tokens.empty()) {
    if (!machine.options.join)
      machine.options.join = JoinOptions{.names = std::vector<std::string>(tokens.size(), "player")};
    machine.options.join->room = machine.client->room().name;
    machine.options.join->tokens = std::move(tokens);
  } else if (machine.options.join && machine.client->stats().server_tick != Tick{}) {
    // It has had seats since it started, and has given them up.
    machine.options.join->tokens.clear();
  }
  machine.client.reset();
}

void AnyMatch::restart(std::size_t index, std::optional<Base> base) {
  crash(index);
  if (base) impl_->machines[index].options.base = *base;
  impl_->start_client(index);
}

void AnyMatch::corrupt(std::size_t index) {
  any_client(index).corrupt_world();
  impl_->machines[index].file.corrupted = true;
}

bool AnyMatch::is_corrupted(std::size_t index) const { return impl_->machines.at(index).file.corrupted; }

void AnyMatch::intercept(std::size_t index, std::function<void(Channel, Bytes&)> see) {
  if (!impl_->network) throw std::logic_error{"only the memory network can be intercepted"};
  impl_->machines.at(index).interceptor = std::move(see);
}

Server& AnyMatch::server() const {
  if (!impl_->server) throw std::logic_error{"the server has crashed"};
  return *impl_->server;
}

void AnyMatch::freeze_server(Duration duration) { impl_->server_due = now() + duration; }

void AnyMatch::crash_server() {
  impl_->auditor.forget_rooms();
  impl_->server.reset();
}

void AnyMatch::restart_server() {
  crash_server();
  impl_->start_server();
}

void AnyMatch::serve(std::function<void(Server&)> program) { impl_->program = std::move(program); }

const std::vector<ServerEvent>& AnyMatch::server_events() {
  while (auto event = server().poll()) impl_->server_events.push_back(std::move(*event));
  return impl_->server_events;
}

const std::vector<Notice>& AnyMatch::all_notices(std::size_t index) {
  while (auto notice = any_client(index).poll()) impl_->machines[index].notices.push_back(std::move(*notice));
  return impl_->machines[index].notices;
}

MemoryNetwork& AnyMatch::network() const {
  if (!impl_->network) throw std::logic_error{"this match is not on the memory network"};
  return *impl_->network;
}

Address AnyMatch::address_of(std::size_t index) const { return impl_->machines.at(index).link.client_address(); }
void AnyMatch::before_updates(Hook hook) { impl_->before_update = std::move(hook); }
void AnyMatch::after_updates(Hook hook) { impl_->after_update = std::move(hook); }

}  // namespace netcore::testing
