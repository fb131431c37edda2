#include "netcore/testing/match.hpp"

#include <algorithm>
#include <deque>
#include <ostream>
#include <stdexcept>
#include <thread>

#include "auditor.hpp"
#include "cable.hpp"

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

// One client's machine.
struct Desk {
  ClientOptions options;
  detail::Cable cable;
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

class AnyMatch::Stage {
 public:
  Stage(MatchOptions match_options, Cast match_cast) : options{std::move(match_options)}, cast{std::move(match_cast)} {
    if (options.picture <= 0s || options.server_pace <= 0s) {
      throw std::invalid_argument{"a match needs a picture and a server_pace that are longer than zero"};
    }
    if (options.network == Network::memory) network.emplace(options.seed);
    start = now = network ? virtual_start : netcore::now();
    options.server.bind = "127.0.0.1";
    options.server.port = 0;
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
      cast.host(*server, options.lobby);
    }
    if (options.on_start) options.on_start(*server);
  }

  void start_client(std::size_t index) {
    Desk& desk = desks.at(index);
    desk.options.address = to_string(desk.cable.far_end());
    desk.options.encrypt = options.encrypt;
    if (network) desk.options.catch_up_time.reset();  // It goes by the real clock.
    desk.client = cast.make_client(desk.options, desk.cable.plug_in(now, desk.interceptor));
    desk.file = {};
    desk.last_update = now;
    // Machines do not draw in step.
    desk.due = now + desk.picture * Dice{options.seed}.keyed(index).between(0, 999) / 1000;
  }

  // Goes to the next moment at which something is due, but not past `end`.
  void step(Time end) {
    advance_to(std::min(end, next_due()));
    for (Desk& desk : desks) desk.cable.update(now);
    if (server && server_due <= now) update_server();
    for (std::size_t index = 0; index < desks.size(); ++index) {
      if (desks[index].client && desks[index].due <= now) update_client(index);
    }
  }

  MatchOptions options;
  Cast cast;
  std::optional<MemoryNetwork> network;
  Time start;
  Time now;

  std::optional<Server> server;
  Address server_address;
  Time server_due;
  std::function<void(Server&)> program;
  std::vector<ServerEvent> server_events;

  std::deque<Desk> desks;
  Hook before_update;
  Hook after_update;

  detail::Auditor auditor;
  Verdict verdict;

 private:
  [[nodiscard]] Time next_due() const {
    Time due = now + (network ? options.picture : relay_pace);
    if (server) due = std::min(due, server_due);
    for (const Desk& desk : desks) {
      if (desk.client) due = std::min(due, desk.due);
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
    Desk& desk = desks[index];
    desk.due = now + desk.picture;
    if (before_update) before_update(index);
    if (!desk.client) return;
    desk.client->update(desk.clock_at(now));
    const std::string fault = auditor.audit(*desk.client, desk.file);
    if (verdict && !fault.empty()) verdict.fault = "client " + std::to_string(index) + ": " + fault;
    if (after_update) after_update(index);
  }
};

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  return out << (verdict ? "all is well" : verdict.fault);
}

AnyMatch::AnyMatch(MatchOptions options, Cast cast)
    : stage_{std::make_unique<Stage>(std::move(options), std::move(cast))} {
  stage_->start_server();
  for (int player = 0; player < stage_->options.players; ++player) add_client();
}

AnyMatch::~AnyMatch() = default;

void AnyMatch::run(Duration duration) {
  for (const Time end = now() + duration; now() < end;) stage_->step(end);
}

bool AnyMatch::run_until(const std::function<bool()>& done, Duration limit) {
  for (const Time end = now() + limit; !done(); stage_->step(end)) {
    if (now() >= end) return false;
  }
  return true;
}

Verdict AnyMatch::settle(Duration limit) {
  const Time end = now() + limit;
  do {
    run(stage_->options.picture);
  } while (now() < end && never_disagreed() && !all_agree());
  return all_agree();
}

Time AnyMatch::now() const { return stage_->now; }
Duration AnyMatch::elapsed() const { return stage_->now - stage_->start; }

Verdict AnyMatch::all_agree() const {
  if (!stage_->verdict) return stage_->verdict;
  for (std::size_t index = 0; index < size(); ++index) {
    const Desk& desk = stage_->desks[index];
    if (!desk.wants_room()) continue;
    const LinkFaults& down = desk.cable.conditions().down;
    const std::string fault = stage_->auditor.why_not_in_step(*desk.client, 1s + down.delay + down.jitter);
    if (!fault.empty()) return {"client " + std::to_string(index) + ": " + fault};
  }
  return {};
}

Verdict AnyMatch::never_disagreed() const { return stage_->verdict; }

ClientOptions AnyMatch::client_options() const {
  ClientOptions options{.mode = stage_->options.mode, .password = stage_->options.server.password};
  options.tuning = stage_->options.tuning;
  options.join->names = {"player " + std::to_string(size())};
  if (stage_->options.relay) options.join->settings = stage_->cast.settings;
  return options;
}

std::size_t AnyMatch::add_client(std::optional<ClientOptions> options, std::optional<LinkConditions> link) {
  Stage& stage = *stage_;
  const std::size_t index = size();
  detail::Cable cable{stage.network ? &*stage.network : nullptr, stage.server_address, stage.options.seed + index};
  cable.set_conditions(link.value_or(stage.options.link));
  stage.desks.push_back({options ? std::move(*options) : client_options(), std::move(cable), stage.options.picture});
  stage.start_client(index);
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

std::size_t AnyMatch::size() const { return stage_->desks.size(); }
bool AnyMatch::is_running(std::size_t index) const { return stage_->desks.at(index).client != nullptr; }

AnyClient& AnyMatch::any_client(std::size_t index) const {
  if (!is_running(index)) throw std::logic_error{"client " + std::to_string(index) + " has crashed"};
  return *stage_->desks[index].client;
}

void AnyMatch::set_link(std::size_t index, const LinkConditions& link) {
  stage_->desks.at(index).cable.set_conditions(link);
}

void AnyMatch::cut_link(std::size_t index, Duration duration) {
  stage_->desks.at(index).cable.cut_until(now() + duration);
}

void AnyMatch::freeze(std::size_t index, Duration duration) { stage_->desks.at(index).due = now() + duration; }
void AnyMatch::set_drift(std::size_t index, double drift) { stage_->desks.at(index).drift = drift; }

void AnyMatch::set_picture(std::size_t index, Duration picture) {
  if (picture <= 0s) throw std::invalid_argument{"a picture must be longer than zero"};
  stage_->desks.at(index).picture = picture;
}

void AnyMatch::crash(std::size_t index) {
  Desk& desk = stage_->desks.at(index);
  if (!desk.client) return;
  desk.options.mode = desk.client->mode();
  desk.options.tuning = desk.client->tuning();
  if (std::vector<std::string> tokens = desk.client->tokens(); !tokens.empty()) {
    if (!desk.options.join) desk.options.join = JoinOptions{.names = std::vector<std::string>(tokens.size(), "player")};
    desk.options.join->room = desk.client->room().name;
    desk.options.join->tokens = std::move(tokens);
  } else if (desk.options.join && desk.client->stats().server_tick != Tick{}) {
    // It has had seats since it started, and has given them up.
    desk.options.join->tokens.clear();
  }
  desk.client.reset();
}

void AnyMatch::restart(std::size_t index, std::optional<Base> base) {
  crash(index);
  if (base) stage_->desks[index].options.base = *base;
  stage_->start_client(index);
}

void AnyMatch::corrupt(std::size_t index) {
  any_client(index).corrupt_world();
  stage_->desks[index].file.corrupted = true;
}

bool AnyMatch::is_corrupted(std::size_t index) const { return stage_->desks.at(index).file.corrupted; }

void AnyMatch::intercept(std::size_t index, std::function<void(Channel, Bytes&)> see) {
  if (!stage_->network) throw std::logic_error{"only the memory network can be intercepted"};
  stage_->desks.at(index).interceptor = std::move(see);
}

Server& AnyMatch::server() const {
  if (!stage_->server) throw std::logic_error{"the server has crashed"};
  return *stage_->server;
}

void AnyMatch::freeze_server(Duration duration) { stage_->server_due = now() + duration; }

void AnyMatch::crash_server() {
  stage_->auditor.forget_rooms();
  stage_->server.reset();
}

void AnyMatch::restart_server() {
  crash_server();
  stage_->start_server();
}

void AnyMatch::serve(std::function<void(Server&)> program) { stage_->program = std::move(program); }

const std::vector<ServerEvent>& AnyMatch::server_events() {
  while (auto event = server().poll()) stage_->server_events.push_back(std::move(*event));
  return stage_->server_events;
}

const std::vector<Notice>& AnyMatch::all_notices(std::size_t index) {
  while (auto notice = any_client(index).poll()) stage_->desks[index].notices.push_back(std::move(*notice));
  return stage_->desks[index].notices;
}

MemoryNetwork& AnyMatch::network() const {
  if (!stage_->network) throw std::logic_error{"this match is not on the memory network"};
  return *stage_->network;
}

Address AnyMatch::address_of(std::size_t index) const { return stage_->desks.at(index).cable.near_end(); }
void AnyMatch::before_updates(Hook hook) { stage_->before_update = std::move(hook); }
void AnyMatch::after_updates(Hook hook) { stage_->after_update = std::move(hook); }

}  // namespace netcore::testing
