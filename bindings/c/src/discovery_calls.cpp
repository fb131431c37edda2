#include "convert.hpp"
#include "netcore/discovery.hpp"
#include "netcore/invite.hpp"
#include "roles.hpp"

using namespace netcore;
using namespace netcore::c_api;

namespace {

struct DiscoveryObject final : Object, Updated {
  static constexpr const char* what = "a discovery";
  void run_update(Time now) override { discovery.update(now); }

  Discovery discovery;
};

}  // namespace

netcore_result netcore_discovery_create(netcore_handle* discovery) {
  return create(discovery, [] { return std::make_shared<DiscoveryObject>(); });
}

netcore_result netcore_discovery_server(netcore_handle discovery, uint32_t index, netcore_found_server* server) {
  return with<DiscoveryObject>(discovery, [&](DiscoveryObject& self) {
    sized(server, "server");
    if (index >= self.discovery.servers().size()) return false;
    const FoundServer& found = self.discovery.servers()[index];
    self.forget_texts();
    write_sized(server, "server",
                {.players = found.players,
                 .invite = self.keep(to_string(Invite{to_string(found.address), found.key})),
                 .name = found.name.c_str(),
                 .game = found.game.c_str(),
                 .ping = to_c(found.ping),
                 .max_players = found.max_players});
    return true;
  });
}
