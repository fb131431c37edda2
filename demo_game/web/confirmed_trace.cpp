#include "confirmed_trace.hpp"

#include <chrono>
#include <utility>

#include "netcore/text.hpp"

namespace walk {

void ConfirmedTrace::write(const netcore::Client<Walk>& client) {
  if (client.players().empty()) return;
  for (const netcore::Feed feed : {netcore::Feed::frame, netcore::Feed::state}) {
    const World* world = client.confirmed(feed);
    netcore::Tick& written = written_[feed == netcore::Feed::frame ? 0 : 1];
    if (world != nullptr && std::exchange(written, world->tick()) != world->tick()) write_line(client, feed, *world);
  }
}

void ConfirmedTrace::write_line(const netcore::Client<Walk>& client, netcore::Feed feed, const World& world) {
  const netcore::ClientStats& stats = client.stats();
  const auto unix_time = std::chrono::system_clock::now().time_since_epoch();
  file_ << R"({"ms": )" << unix_time / std::chrono::milliseconds{1} << R"(, "room": )"
        << netcore::in_quotes(client.room().name) << R"(, "player": )" << client.player().value << R"(, "feed": ")"
        << name_of(feed) << R"(", "tick": )" << world.tick().value << R"(, "reconnects": )" << stats.reconnects
        << R"(, "desyncs": )" << stats.desyncs << R"(, "names": [)";
  const char* separator = "";
  for (const netcore::Player& player : world.players()) {
    file_ << std::exchange(separator, ", ") << netcore::in_quotes(player.name);
  }
  file_ << R"(], "walkers": {)";
  separator = "";
  for (const auto& [id, entity] : world.entities()) {
    const auto* walker = std::get_if<Walker>(&entity);
    if (walker == nullptr || (feed == netcore::Feed::state && client.is_stale(id))) continue;
    file_ << std::exchange(separator, ", ") << '"' << id.spawner.value << "\": [" << walker->position.x.raw() << ", "
          << walker->position.y.raw() << ']';
  }
  file_ << "}}" << std::endl;
}

}  // namespace walk
