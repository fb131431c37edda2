// The public face of ClientCore.
#include "netcore/client.hpp"

#include <algorithm>

#include "client/client_core.hpp"

namespace netcore {

AnyClient::AnyClient(std::shared_ptr<const detail::Rules> rules, ClientOptions options,
                     std::unique_ptr<Transport> transport)
    : core_{std::make_unique<detail::ClientCore>(std::move(rules), std::move(options), std::move(transport))} {}
AnyClient::AnyClient(AnyClient&& other) noexcept = default;
AnyClient& AnyClient::operator=(AnyClient&& other) noexcept = default;
AnyClient::~AnyClient() = default;

void AnyClient::update(Time now) { core_->update(now); }
Time AnyClient::next_update() const { return core_->next_update(); }
std::optional<Notice> AnyClient::poll() { return core_->poll(); }

void AnyClient::wait(Duration limit) {
  core_->connection().transport().wait(std::min(std::max(next_update() - netcore::now(), Duration{}), limit));
}

Status AnyClient::status() const { return core_->status(); }
const std::optional<notice::Out>& AnyClient::why_out() const { return core_->why_out(); }
const ClientStats& AnyClient::stats() const { return core_->stats(); }

void AnyClient::set_mode(Mode mode) { core_->set_mode(mode); }
Mode AnyClient::mode() const { return core_->mode(); }
void AnyClient::set_tuning(const Tuning& tuning) { core_->set_tuning(tuning); }
const Tuning& AnyClient::tuning() const { return core_->tuning(); }

Feed AnyClient::main_feed() const {
  if (core_->session()) return core_->session()->main_feed();
  return mode() == Mode::state ? Feed::state : Feed::frame;
}

void AnyClient::join(JoinOptions options) { core_->join(std::move(options)); }
void AnyClient::leave() { core_->leave(); }
void AnyClient::disconnect() { core_->disconnect(); }
bool AnyClient::closing() const { return core_->connection().transport().closing(); }
void AnyClient::rejoin(Base base) { core_->rejoin(base); }
void AnyClient::list_lobbies() { core_->list_lobbies(); }

const RoomListing& AnyClient::room() const {
  static const RoomListing none;
  return core_->session() ? core_->session()->listing() : none;
}

std::span<const PlayerId> AnyClient::players() const { return core_->seats().players(); }
PlayerId AnyClient::player(std::size_t seat) const { return core_->player(seat); }
std::vector<std::string> AnyClient::tokens() const { return core_->seats().tokens(); }
ClientOptions AnyClient::rejoin_options() const { return core_->rejoin_options(); }
void AnyClient::follow(PlayerId player) { core_->follow(player); }

bool AnyClient::is_creator() const { return core_->is_creator(); }
void AnyClient::kick(PlayerId player) { core_->connection().send(detail::msg::Kick{player}); }

void AnyClient::switch_everyone(Mode mode) {
  // Each client falls back to what the room allows.
  core_->connection().send(detail::msg::SwitchMode{mode == Mode::automatic ? Mode::frame : mode});
}

int AnyClient::inputs_due(Time now, std::size_t seat) {
  core_->seats().inputs().expect_queued(seat);
  const int due = core_->session() ? core_->session()->inputs_due(now) : 0;
  return std::max(0, due - static_cast<int>(core_->seats().inputs().queued(seat)));
}

bool AnyClient::is_stale(EntityId id) const { return core_->session() && core_->session()->is_stale(id); }

void AnyClient::corrupt_world() {
  if (core_->session()) core_->session()->corrupt_world();
}

void AnyClient::set_packed_input(detail::Packed input, std::size_t seat) {
  core_->seats().inputs().set(std::move(input), seat);
}
void AnyClient::queue_packed_input(detail::Packed input, std::size_t seat) {
  core_->seats().inputs().queue(std::move(input), seat);
}
std::uint32_t AnyClient::send_packed(Bytes command, std::size_t seat) {
  return core_->seats().add_command(std::move(command), seat);
}
std::optional<Fired<Bytes>> AnyClient::poll_packed_event() { return core_->poll_event(); }

const detail::Simulation* AnyClient::world(Which which, std::optional<Feed> feed) const {
  const Feed chosen = feed.value_or(main_feed());
  const detail::PredictionBuffer* worlds = core_->session() ? core_->session()->worlds(chosen) : nullptr;
  if (!worlds) return nullptr;
  if (which == Which::view) return core_->session()->view(chosen, tuning());
  return which == Which::predicted ? worlds->newest() : worlds->confirmed();
}

}  // namespace netcore
