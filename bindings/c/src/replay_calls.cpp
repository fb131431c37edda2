#include "convert.hpp"
#include "netcore/replay.hpp"
#include "roles.hpp"

using namespace netcore;
using namespace netcore::c_api;

namespace {

class ReplayObject final : public Object, public WorldSource, public AnyReplay {
 public:
  static constexpr const char* what = "a replay";

  ReplayObject(const std::shared_ptr<const SchemaRules>& rules, const std::string& path)
      : WorldSource{rules}, AnyReplay{rules, path} {}

  [[nodiscard]] const detail::Simulation* find_world(netcore_which /*which*/,
                                                     std::optional<Feed> /*feed*/) const override {
    return &simulation();
  }

  std::optional<Fired<Bytes>> next_event() override {
    const detail::WorldCore& core = simulation().core();
    if (events_taken >= core.events.size() + core.messages.size()) return std::nullopt;
    const std::size_t index = events_taken++;
    const bool is_message = index >= core.events.size();
    return Fired<Bytes>{tick(), (is_message ? core.messages[index - core.events.size()] : core.events[index]).payload};
  }

  std::size_t events_taken = 0;
};

}  // namespace

netcore_result netcore_replay_open(netcore_handle game, const char* path, netcore_handle* replay) {
  return create(replay,
                [&] { return std::make_shared<ReplayObject>(object_of<SchemaRules>(game), required(path, "path")); });
}

netcore_result netcore_replay_read_info(netcore_handle replay, netcore_replay_info* info) {
  return with<ReplayObject>(replay, [&](const ReplayObject& self) {
    write_sized(info, "info",
                {0, self.info().tick_rate, self.info().room.c_str(), self.first_tick().value, self.last_tick().value});
  });
}

netcore_result netcore_replay_step(netcore_handle replay) {
  return with<ReplayObject>(replay, [](ReplayObject& self) {
    if (!self.step()) return false;
    self.events_taken = 0;
    return true;
  });
}

netcore_result netcore_replay_seek(netcore_handle replay, int64_t tick) {
  return with<ReplayObject>(replay, [&](ReplayObject& self) { self.seek(Tick{tick}); });
}

netcore_result netcore_replay_verify(netcore_handle replay, netcore_comparison* comparison) {
  return with<ReplayObject>(replay, [&](ReplayObject& self) {
    sized(comparison, "comparison");
    const Comparison found = self.verify();
    const Divergence parting = found.divergence.value_or(Divergence{});
    self.forget_texts();
    write_sized(
        comparison, "comparison",
        {0, found.divergence.has_value(), found.compared, parting.tick.value, self.keep(to_c(parting.differences))});
  });
}
