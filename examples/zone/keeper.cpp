#include "zone/keeper.hpp"

#include <algorithm>
#include <fstream>

#include "netcore/save_file.hpp"

namespace zone {
namespace {

namespace fs = std::filesystem;

constexpr int most_chests = 30;
constexpr int ticks_between_saves = 10 * tick_rate;

// Its own fields and its own version: `Character` is free to change with the rules.
struct Record {
  int format = 1;
  float x = 0;
  float y = 0;
  std::uint32_t gold = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(format);
    if (format != 1) throw netcore::DecodeError{"its format is unknown"};
    archive(x, y, gold);
  }
};

netcore::Bytes read_file(const fs::path& path) {
  netcore::Bytes bytes(fs::file_size(path));
  std::ifstream file{path, std::ios::binary};
  if (bytes.empty() || !file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw netcore::DecodeError{"it is empty, or cannot be read"};
  }
  return bytes;
}

}  // namespace

std::optional<std::string> Accounts::sample(const std::string& ticket) {
  for (const std::string account : {"red", "green", "blue"}) {
    if (ticket == account + "-ticket") return account;
  }
  return std::nullopt;
}

void Keeper::prepare_folder(std::optional<netcore::AnyRoom> resumed) {
  netcore::make_folders((folder_ / "characters").string());
  // If other rules have run since these did, the world of these has old copies of the characters.
  const fs::path marker = folder_ / "last-world";
  const netcore::Bytes ours = netcore::to_bytes(world_file_.filename().string());
  if (fs::exists(marker) && read_file(marker) != ours) {
    if (resumed) resumed->close("other rules have run since");
    fs::remove(world_file_);
  }
  netcore::save_file(marker.string(), ours);
}

std::optional<netcore::Bytes> Keeper::saved_world() const {
  return fs::exists(world_file_) ? std::optional{read_file(world_file_)} : std::nullopt;
}

void Keeper::update(netcore::Time now) {
  while (const auto event = server_.poll()) {
    if (event->kind != netcore::ServerEvent::Kind::join_requested) {
      if (log) log(*event);
    } else if (event->seats > 1) {
      server_.refuse(event->request, "a ticket is for one seat");
    } else {
      look_ups_.push_back({event->request, event->text, now});
    }
  }
  const netcore::Tick tick = room_.world().tick();
  const netcore::Tick before = std::exchange(seen_, tick);
  if (before == tick) return;
  const auto passed = [&](std::int64_t period) { return tick.value / period != before.value / period; };

  save_leavers();
  // One answer a tick: by the next, the character is in the world, where a second try of its account finds it.
  if (!look_ups_.empty() && now - look_ups_.front().asked_at >= accounts_.delay) {
    answer(look_ups_.front());
    look_ups_.pop_front();
  }
  if (passed(tick_rate / 2)) drop_chest();
  if (passed(ticks_between_saves)) save();
}

void Keeper::save_leavers() {
  while (const auto leaver = room_.poll_leaver()) {
    for (const auto& row : leaver->entities) store(row.value);
    save();  // or the saved world would hold an older copy of them
  }
}

void Keeper::answer(const LookUp& look_up) {
  const std::optional<std::string> account = accounts_.look_up(look_up.ticket);
  if (!account) return server_.refuse(look_up.request, "this ticket belongs to no account");

  for (const auto& [id, entity] : room_.world().entities()) {
    const auto* character = std::get_if<Character>(&entity);
    if (!character || character->account != *account) continue;
    server_.admit<Zone>(look_up.request, *character, id.spawner);
    return;
  }
  try {
    server_.admit<Zone>(look_up.request, load(*account));
  } catch (const netcore::DecodeError& error) {
    server_.refuse(look_up.request, std::string{"the saved character is damaged: "} + error.what());
  }
}

void Keeper::drop_chest() {
  const auto is_chest = [](const auto& row) { return std::holds_alternative<Chest>(row.value); };
  if (std::ranges::count_if(room_.world().entities(), is_chest) >= most_chests) return;
  netcore::Dice dice{static_cast<std::uint64_t>(seen_.value)};
  const auto anywhere = [&dice] { return static_cast<float>(dice.between(-12, 12)); };
  room_.submit({anywhere(), anywhere(), static_cast<std::uint32_t>(dice.between(1, 9))});
}

void Keeper::save() const {
  for (const auto& row : room_.world().entities()) store(row.value);
  netcore::save_file(world_file_.string(), room_.save());
}

void Keeper::store(const Zone::Entity& entity) const {
  const auto* character = std::get_if<Character>(&entity);
  if (!character) return;
  const Record record{.x = character->x, .y = character->y, .gold = character->gold};
  netcore::save_file((folder_ / "characters" / character->account).string(), netcore::to_bytes(record));
}

Character Keeper::load(const std::string& account) const {
  const fs::path file = folder_ / "characters" / account;
  const Record record = fs::exists(file) ? netcore::from_bytes<Record>(read_file(file)) : Record{};
  return {account, record.x, record.y, record.gold};
}

}  // namespace zone
