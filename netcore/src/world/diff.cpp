#include "world/diff.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <string_view>
#include <utility>

#include "netcore/text.hpp"
#include "wire/field_list.hpp"
#include "world/hit_history.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

std::string hex_of(std::string_view bytes) { return spaced_hex(std::as_bytes(std::span{bytes})); }

using Fields = std::vector<NamedField>;

constexpr std::size_t bytes_shown = 8;
constexpr std::size_t text_shown = 48;
constexpr const char* absent = "absent";

Saver saver_of_part(const std::pair<const Simulation*, EntityId>& part) {
  return {&part, [](const void* erased, FieldSink& sink) {
            const auto& [world, id] = *static_cast<const std::pair<const Simulation*, EntityId>*>(erased);
            world->save_part(id, sink);
          }};
}

Fields fields_of_part(const Simulation& world, EntityId id) {
  FieldList list;
  world.save_part(id, list);
  return list.take();
}

// What a keyframe holds besides its parts.
Fields fields_of_core(const WorldCore& core) {
  FieldList list;
  Writer writer{list};
  writer(field("tick", core.tick), field("tick_rate", core.tick_rate), field("seed", core.seed),
         field("referee_seed", core.referee_seed), field("last_player", core.last_player));
  if (core.referee_key) writer(field("referee_key", *core.referee_key));
  if (core.history) {
    BitWriter history;
    core.history->write(history);
    std::uint32_t hash = hash_keyframe(history.bytes());
    writer(field("hash of the hit history", hash));
  }
  for (const Player& player : core.roster.players()) {
    const std::string name = "player " + std::to_string(player.id.value);
    list.enter(name.c_str());
    writer(field("name", player.name), field("connected", player.connected));
    list.leave();
  }
  return list.take();
}

// Long text is shown from a little before `place`.
std::string excerpt(std::string_view text, std::size_t place) {
  const std::size_t begin = place < text_shown / 2 ? 0 : shortened(text, place - text_shown / 4).size();
  const std::size_t end = shortened(text, begin + text_shown).size();
  return (begin > 0 ? "..." : "") + in_quotes(text.substr(begin, end - begin)) + (end < text.size() ? "..." : "");
}

std::string brief(const NamedField& field, std::size_t place = 0) {
  switch (field.form) {
    case NamedField::Form::text: return excerpt(field.value, place);
    case NamedField::Form::bytes: return std::to_string(field.value.size()) + " bytes";
    default: return field.value;
  }
}

std::size_t first_mismatch(std::string_view ours, std::string_view theirs, std::size_t from) {
  while (from < ours.size() && from < theirs.size() && ours[from] == theirs[from]) ++from;
  return from;
}

class Comparer {
 public:
  void compare_cores(const WorldCore& ours, const WorldCore& theirs) {
    part_ = "world";
    compare_lists(fields_of_core(ours), fields_of_core(theirs));
  }

  void compare_parts(EntityId id, const Simulation& ours, const Simulation& theirs) {
    const bool in_ours = ours.has_part(id);
    const bool in_theirs = theirs.has_part(id);
    part_ = name_of_part(id);
    if (in_ours != in_theirs) note({}, in_ours ? "present" : absent, in_theirs ? "present" : absent);
    // Packing is much cheaper than naming, and nearly all parts agree.
    if (!in_ours || !in_theirs || pack_bits(saver_of_part({&ours, id})) == pack_bits(saver_of_part({&theirs, id}))) {
      return;
    }
    compare_lists(fields_of_part(ours, id), fields_of_part(theirs, id));
  }

  [[nodiscard]] bool full() const { return found_.size() == max_differences; }
  [[nodiscard]] std::vector<Difference> take() { return std::move(found_); }

 private:
  void compare_lists(const Fields& ours, const Fields& theirs) {
    std::map<std::string_view, const NamedField*> unmatched;
    for (const NamedField& field : theirs) unmatched.emplace(field.path, &field);
    for (const NamedField& field : ours) {
      if (const auto match = unmatched.extract(field.path)) {
        compare_fields(field, *match.mapped());
      } else {
        note(field.path, brief(field), absent);
      }
    }
    for (const NamedField& field : theirs) {
      if (unmatched.contains(field.path)) note(field.path, absent, brief(field));
    }
  }

  void compare_fields(const NamedField& ours, const NamedField& theirs) {
    if (ours.form == NamedField::Form::bytes && theirs.form == ours.form) {
      compare_bytes(ours.path, ours.value, theirs.value);
    } else if (ours.form != theirs.form || ours.value != theirs.value) {
      const std::size_t place = first_mismatch(ours.value, theirs.value, 0);
      note(ours.path, brief(ours, place), brief(theirs, place));
    }
  }

  // Where the lengths differ, so has the "size" before them.
  void compare_bytes(const std::string& path, std::string_view ours, std::string_view theirs) {
    const std::size_t size = std::min(ours.size(), theirs.size());
    for (std::size_t begin = first_mismatch(ours, theirs, 0); begin < size && !full();) {
      std::size_t end = begin + 1;
      while (end < size && end - begin < bytes_shown && ours[end] != theirs[end]) ++end;
      note(path + " at byte " + std::to_string(begin), hex_of(ours.substr(begin, end - begin)),
           hex_of(theirs.substr(begin, end - begin)));
      begin = first_mismatch(ours, theirs, end);
    }
  }

  void note(std::string path, std::string ours, std::string theirs) {
    if (!full()) found_.push_back({part_, std::move(path), std::move(ours), std::move(theirs)});
  }

  std::string part_;
  std::vector<Difference> found_;
};

std::vector<EntityId> parts_of(const Simulation& world) {
  std::vector<EntityId> parts;
  world.list_parts(parts);
  return parts;
}

void describe_fields(const std::string& part, const Fields& fields, std::string& lines) {
  constexpr std::size_t bytes_per_line = 32;
  for (const NamedField& field : fields) {
    const std::string name = part + ' ' + field.path;
    if (field.form != NamedField::Form::bytes) {
      lines += name + ": " + (field.form == NamedField::Form::text ? in_quotes(field.value) : field.value) + '\n';
      continue;
    }
    for (std::size_t at = 0; at < field.value.size(); at += bytes_per_line) {
      lines += name + " at byte " + std::to_string(at) + ": " + hex_of(field.value.substr(at, bytes_per_line)) + '\n';
    }
  }
}

}  // namespace

std::string spaced_hex(ByteView bytes) {
  std::string text;
  for (const std::byte& byte : bytes) text.append(text.empty() ? "" : " ").append(to_hex({&byte, 1}));
  return text;
}

std::vector<Difference> diff_worlds(const Simulation& ours, const Simulation& theirs) {
  const std::vector<EntityId> our_parts = parts_of(ours);
  const std::vector<EntityId> their_parts = parts_of(theirs);
  std::vector<EntityId> parts;
  std::set_union(our_parts.begin(), our_parts.end(), their_parts.begin(), their_parts.end(), std::back_inserter(parts));

  Comparer comparer;
  comparer.compare_cores(ours.core(), theirs.core());
  for (const EntityId part : parts) {
    if (!comparer.full()) comparer.compare_parts(part, ours, theirs);
  }
  return comparer.take();
}

std::vector<Difference> diff_part(EntityId part, const Simulation& ours, const Simulation& theirs) {
  Comparer comparer;
  comparer.compare_parts(part, ours, theirs);
  return comparer.take();
}

std::string describe_world(const Simulation& world) {
  std::string lines;
  describe_fields("world", fields_of_core(world.core()), lines);
  for (const EntityId part : parts_of(world)) describe_fields(name_of_part(part), fields_of_part(world, part), lines);
  return lines;
}

}  // namespace netcore::detail

namespace netcore {

std::string to_string(const Difference& difference) {
  const std::string place = difference.field.empty() ? difference.part : difference.part + ' ' + difference.field;
  return place + ": " + difference.ours + " against " + difference.theirs;
}

}  // namespace netcore
