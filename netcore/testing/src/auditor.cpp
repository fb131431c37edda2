#include "auditor.hpp"

#include "inspector.hpp"

namespace netcore::detail {
namespace {

std::string_view name_of(Status status) {
  constexpr std::array names{"connecting", "in the lobby", "joining", "loading", "playing", "reconnecting", "ended"};
  return names.at(static_cast<std::size_t>(status));
}

std::string about(Feed feed, const std::string& fault) {
  return "its " + std::string{name_of(feed)} + " feed " + fault;
}

std::string about(Feed feed, Tick tick, const std::string& fault) {
  return fault.empty() ? fault : about(feed, "at tick " + std::to_string(tick.value) + ": " + fault);
}

}  // namespace

void Auditor::after_server_update(Server& server) {
  for (auto& [name, room] : rooms_) {
    if (!room.handle || !room.handle->is_open()) {
      if (std::optional<AnyRoom> opened = server.any_room(name)) room = {std::move(opened)};
    }
    if (const Simulation* world = room.handle ? Inspector::world(*room.handle) : nullptr) room.truth.record(*world);
  }
}

std::string Auditor::audit(const AnyClient& client, File& file) {
  for (const Feed feed : {Feed::frame, Feed::state}) {
    const Simulation* world = Inspector::confirmed(client, feed);
    std::optional<Tick>& checked = file.checked.at(static_cast<std::size_t>(feed));
    if (!world || checked == world->tick()) continue;
    checked = world->tick();

    Room& room = rooms_[client.room().name];
    const bool excused = feed == Feed::frame && file.corrupted;
    // In a relay room, the first client to reach a tick speaks for all.
    if (room.handle && !Inspector::world(*room.handle) && !excused) room.truth.record(*world);
    const Simulation* truth = room.truth.at(world->tick());
    // An excused client speaks for nobody, so if it is always the first it must be looked at again.
    if (!truth && excused) checked.reset();
    if (!truth || truth->core().seed != world->core().seed) continue;

    std::string fault = judge(client, feed, *world, *truth);
    if (excused) file.corrupted = !fault.empty();
    if (!excused && !fault.empty()) return fault;
  }
  return "";
}

std::string Auditor::judge(const AnyClient& client, Feed feed, const Simulation& world, const Simulation& truth) {
  return about(feed, world.tick(),
               feed == Feed::frame ? judge_.judge_whole(world, truth) : judge_.judge_sight(world, truth, client));
}

std::string Auditor::why_not_in_step(const AnyClient& client, Duration patience) {
  if (client.status() != Status::playing) {
    return "it is " + std::string{name_of(client.status())} + (client.why_out() ? ": " + client.why_out()->text : "");
  }
  for (const Feed feed : {Feed::frame, Feed::state}) {
    if (std::string fault = why_not_in_step(client, feed, patience); !fault.empty()) return fault;
  }
  return "";
}

std::string Auditor::why_not_in_step(const AnyClient& client, Feed feed, Duration patience) {
  const FeedPhase phase = client.stats().of(feed).phase;
  if (!includes(client.mode(), feed)) return phase == FeedPhase::off ? "" : about(feed, "is still on");
  const Simulation* world = Inspector::confirmed(client, feed);
  if (phase != FeedPhase::live || !world) return about(feed, "is not live");

  const Truth& past = rooms_[client.room().name].truth;
  const std::int64_t behind = past.newest() - world->tick();
  if (behind * Duration{std::chrono::seconds{1}} / world->core().tick_rate > patience) {
    return about(feed, "is " + std::to_string(behind) + " ticks behind");
  }
  const Simulation* truth = past.at(world->tick());
  if (!truth) return about(feed, world->tick(), "the server was not seen at that tick");
  if (!same_roster(*world, *truth)) return about(feed, world->tick(), "the roster differs");
  for (const PlayerId player : client.players()) {
    const Player* seated = world->core().roster.find(player);
    if (!seated || !seated->connected) return about(feed, world->tick(), "its own player is not in the room");
  }
  return judge(client, feed, *world, *truth);
}

}  // namespace netcore::detail
