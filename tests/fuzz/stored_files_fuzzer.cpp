// The small files: a saved world, the server's key, a seat file and the demo's settings.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "app/platform/preferences.hpp"
#include "record/key_file.hpp"
#include "rules/walk.hpp"
#include "server/saved_world.hpp"
#include "support/files.hpp"
#include "tools/bots/seat_file.hpp"
#include "world/keyframe.hpp"

namespace {

using namespace netcore;

// Each reader has one kind of refusal, and must leave a file that it refuses as it is.
template <class Refusal, class Read>
void check(const std::string& content, Read read) {
  static const test_support::TempDir folder;
  const std::string path = folder.write("file", content);
  try {
    read(path);
  } catch (const Refusal&) {
    if (test_support::read_file(path) != content) std::abort();
  }
}

void open_saved_world(ByteView bytes) {
  static const CompiledRules rules = make_rules(walk::Walk{});
  const detail::SavedWorld saved = detail::import_world(rules->id(), bytes);
  load_world(*rules, detail::RoomInfo{.settings = saved.settings}, saved.keyframe);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string content(data, data + size);
  check<DecodeError>(content,
                     [&](const std::string& /*path*/) { open_saved_world(std::as_bytes(std::span{content})); });
  check<std::runtime_error>(content, [](const std::string& path) { detail::read_key_file(path); });
  check<std::invalid_argument>(content, [](const std::string& path) { const walk::bots::SeatFile seats{path}; });
  check<std::runtime_error>(content, [](const std::string& path) { walk::load_preferences(path); });
  return 0;
}
