#include <string>
#include <utility>

#include "netcore/detail/simulation.hpp"
#include "world/untrusted.hpp"

namespace netcore::detail {

std::string Rules::hooks() const {
  const GameTraits has = traits();
  std::string found = "step";
  std::string missing;
  for (const auto& [name, present] : {std::pair{"referee", has.referee},
                                      {"valid", has.valid},
                                      {"allows", has.allows},
                                      {"presence", has.presence},
                                      {"visibility", has.visibility},
                                      {"coast", has.coast},
                                      {"blend", has.blend},
                                      {"predicts", has.predicts},
                                      {"can_be_hit", has.can_be_hit},
                                      {"max_rewind", has.max_rewind.has_value()},
                                      {"assets_hash", has.assets_hash},
                                      {"snap_distance", has.snap_distance.has_value()},
                                      {"send_turns", has.send_turns},
                                      {"is_chat", has.is_chat},
                                      {"Engine", has.engine}}) {
    std::string& list = present ? found : missing;
    list.append(list.empty() ? "; not found: " : ", ").append(name);
  }
  return found + missing;
}

bool Rules::valid(const Packed& input) const {
  return false_if_it_throws([&] { return run_valid(input); });
}

bool Rules::has_secrets() const {
  const GameTraits has = traits();
  return has.presence || has.visibility || has.other_secrets;
}

}  // namespace netcore::detail
