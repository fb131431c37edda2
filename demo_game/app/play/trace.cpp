#include "app/play/trace.hpp"

#include <cerrno>
#include <chrono>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace walk {
namespace {

// Every key and text in a line is one of our own words or a number, so nothing needs escaping.
class Object {
 public:
  explicit Object(std::ostream& out) : out_{out} { out_ << '{'; }
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() { out_ << '}'; }

  template <class Key>
  std::ostream& operator[](const Key& key) {
    return out_ << std::exchange(separator_, ", ") << '"' << key << "\": ";
  }

 private:
  std::ostream& out_;
  const char* separator_ = "";
};

void write_position(std::ostream& out, const Walker& walker) {
  out << '[' << walker.position.x.to_double() << ", " << walker.position.y.to_double() << ']';
}

void write_panes(Object panes, const Shown& shown) {
  for (const Shown::Pane& pane : shown.panes) {
    const Walker* me = find_walker(*pane.world, shown.me);
    if (me == nullptr) continue;
    Object fields{panes[name_of(pane.feed)]};
    fields["tick"] << pane.confirmed.value;
    write_position(fields["me"], *me);
  }
}

void write_others(Object others, const Shown& shown) {
  for (const Shown::Pane& pane : shown.panes) {
    Object walkers{others[name_of(pane.feed)]};
    for (const auto& [id, entity] : pane.world->entities()) {
      const auto* walker = std::get_if<Walker>(&entity);
      if (walker != nullptr && id.spawner != shown.me) write_position(walkers[id.spawner.value], *walker);
    }
  }
}

void write_line(Object line, const Shown& shown) {
  const auto unix_time = std::chrono::system_clock::now().time_since_epoch();
  line["ms"] << std::chrono::duration_cast<std::chrono::milliseconds>(unix_time).count();
  line["mode"] << '"' << name_of(shown.mode) << '"';
  write_panes(Object{line["panes"]}, shown);
  write_others(Object{line["others"]}, shown);
  line["screen"] << '"' << shown.screen << '"';
  line["listed"] << shown.listed;
  line["hosts"] << std::boolalpha << shown.hosts;
  line["player"] << shown.me.value;
  if (shown.panes.empty()) return;
  const World& world = *shown.panes.front().world;
  if (const Walker* me = find_walker(world, shown.me)) line["score"] << me->score;
  line["round"] << world.shared.round;
  line["between_rounds"] << is_between_rounds(world);
  line["map"] << '[' << map_of(world).width() << ", " << map_of(world).height() << ']';
  if (!world.shared.evening) return;
  line["ready"] << world.shared.evening->ready.size();
  Object wins{line["wins"]};
  for (const auto& [player, count] : world.shared.evening->wins) wins[player.value] << count;
}

}  // namespace

Trace::Trace(const std::string& path) : path_{path}, file_{path} {
  if (!file_) throw std::invalid_argument{"cannot write the trace to " + path + ": " + std::strerror(errno)};
  file_.precision(8);
}

void Trace::write(const Shown& shown) {
  write_line(Object{file_}, shown);
  if (!(file_ << std::endl))
    throw std::runtime_error{"cannot write the trace to " + path_ + ": " + std::strerror(errno)};
}

}  // namespace walk
