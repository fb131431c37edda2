#include "layout.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "boundary.hpp"
#include "netcore/detail/archive.hpp"

namespace netcore::c_api {
namespace {

using detail::FieldSink;
using detail::FieldSource;
using Members = std::vector<Member>;

template <class T>
std::int64_t read_as(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return static_cast<std::int64_t>(value);
}

template <class T>
void write_as(std::byte* at, std::int64_t number) {
  const auto value = static_cast<T>(number);
  std::memcpy(at, &value, sizeof value);
}

std::int64_t read_number(const Member& member, const std::byte* base) {
  const std::byte* at = base + member.offset;
  const bool has_sign = member.type.low < 0;
  switch (member.size) {
    case 1: return has_sign ? read_as<std::int8_t>(at) : read_as<std::uint8_t>(at);
    case 2: return has_sign ? read_as<std::int16_t>(at) : read_as<std::uint16_t>(at);
    case 4: return has_sign ? read_as<std::int32_t>(at) : read_as<std::uint32_t>(at);
    default: return read_as<std::int64_t>(at);
  }
}

void write_number(const Member& member, std::byte* base, std::int64_t number) {
  std::byte* at = base + member.offset;
  switch (member.size) {
    case 1: return write_as<std::uint8_t>(at, number);
    case 2: return write_as<std::uint16_t>(at, number);
    case 4: return write_as<std::uint32_t>(at, number);
    default: return write_as<std::int64_t>(at, number);
  }
}

void save_size(std::size_t size, FieldSink& sink) {
  sink.enter("size");
  sink.put(detail::size_type, static_cast<std::int64_t>(size));
  sink.leave();
}

std::size_t load_size(std::size_t most, FieldSource& source) {
  const auto size = static_cast<std::uint64_t>(source.get(detail::size_type));
  if (size > most) detail::fail_to_decode("a text or a list is longer than its field");
  return static_cast<std::size_t>(size);
}

// Neighbours with one private audience are one group, as those of one `only_for` are.
template <class Admits, class Visit>
void for_each_admitted(const Members& members, Admits admits, Visit visit) {
  Audience group = Audience::automatic;
  bool admitted = true;
  for (const Member& member : members) {
    if (member.audience != group) {
      group = member.audience;
      admitted = !detail::is_private(group) || admits(group);
    }
    if (admitted) visit(member);
  }
}

void save_members(const Members& members, const std::byte* base, FieldSink& sink);
void load_members(const Members& members, std::byte* base, const std::byte* blank, FieldSource& source);

void save_text(const Member& member, const std::byte* base, FieldSink& sink) {
  const auto* start = reinterpret_cast<const char*>(base + member.offset);
  const char* end = std::find(start, start + member.size, '\0');
  if (end == start + member.size) throw std::out_of_range{member.name + " holds a text with no terminator"};
  save_size(static_cast<std::size_t>(end - start), sink);
  sink.put_text({start, end});
}

void load_text(const Member& member, std::byte* base, FieldSource& source) {
  const std::span room{base + member.offset, member.size};
  const std::span text = room.first(load_size(member.size - 1, source));
  std::fill(room.begin(), room.end(), std::byte{});
  source.get_bytes(text);
  if (std::find(text.begin(), text.end(), std::byte{}) != text.end()) detail::fail_to_decode("a text holds a 0 byte");
}

void save_list(const Member& member, const std::byte* base, FieldSink& sink) {
  const auto count = static_cast<std::uint64_t>(read_number(member, base));
  if (count > member.capacity) {
    throw std::out_of_range{member.name + " counts " + std::to_string(count) + " elements, and has room for " +
                            std::to_string(member.capacity)};
  }
  save_size(static_cast<std::size_t>(count), sink);
  for (std::size_t index = 0; index < count; ++index) {
    sink.enter_element(index);
    save_members(member.element, base + index * member.stride, sink);
    sink.leave();
  }
}

void copy_members(const Members& members, std::byte* to, const std::byte* from) {
  for (const Member& member : members) std::memcpy(to + member.offset, from + member.offset, member.size);
}

void load_list(const Member& member, std::byte* base, const std::byte* blank, FieldSource& source) {
  const std::size_t count = load_size(member.capacity, source);
  write_number(member, base, static_cast<std::int64_t>(count));
  for (std::size_t shift = 0; shift < count * member.stride; shift += member.stride) {
    copy_members(member.element, base + shift, blank + shift);
    load_members(member.element, base + shift, blank + shift, source);
  }
}

void save_member(const Member& member, const std::byte* base, FieldSink& sink) {
  switch (member.form) {
    case NETCORE_FIELD_TEXT: return save_text(member, base, sink);
    case NETCORE_FIELD_LIST: return save_list(member, base, sink);
    case NETCORE_FIELD_BOOL: return sink.put(member.type, read_number(member, base) != 0);
    case NETCORE_FIELD_PRESSES:
    case NETCORE_FIELD_TELEPORTS: return sink.put(member.type, read_number(member, base) & member.type.high);
    default: return sink.put(member.type, read_number(member, base));
  }
}

void save_members(const Members& members, const std::byte* base, FieldSink& sink) {
  const auto admits = [&sink](Audience audience) {
    if (sink.admits(audience)) return true;
    sink.put(detail::type_of<bool>(), 0);
    return false;
  };
  for_each_admitted(members, admits, [&](const Member& member) {
    if (member.name.empty()) return save_member(member, base, sink);
    sink.enter(member.name.c_str());
    save_member(member, base, sink);
    sink.leave();
  });
}

void load_members(const Members& members, std::byte* base, const std::byte* blank, FieldSource& source) {
  const auto admits = [&source](Audience audience) {
    if (source.admits(audience)) return true;
    source.get(detail::type_of<bool>());
    return false;
  };
  for_each_admitted(members, admits, [&](const Member& member) {
    switch (member.form) {
      case NETCORE_FIELD_KIND: return;  // It was read first, to choose the members.
      case NETCORE_FIELD_TEXT: return load_text(member, base, source);
      case NETCORE_FIELD_LIST: return load_list(member, base, blank, source);
      default: return write_number(member, base, source.get(member.type));
    }
  });
}

void bring_into_range(const Members& members, std::byte* base) {
  for (const Member& member : members) {
    if (member.form == NETCORE_FIELD_RANGED || member.form == NETCORE_FIELD_QUANTIZED) {
      write_number(member, base, std::clamp(read_number(member, base), member.type.low, member.type.high));
    }
    for (std::size_t index = 0; index < member.capacity; ++index) {
      bring_into_range(member.element, base + index * member.stride);
    }
  }
}

bool any_private(const Members& members) {
  return std::any_of(members.begin(), members.end(), [](const Member& member) {
    return detail::is_private(member.audience) || any_private(member.element);
  });
}

}  // namespace

Layout::Layout(const netcore_type& type, const std::string& name) : size_{type.size} {
  for (Members& members : read_members(type, name)) {
    has_kinds_ = !members.empty() && members.front().form == NETCORE_FIELD_KIND;
    has_secrets_ = has_secrets_ || any_private(members);
    Bytes blank(std::max<std::size_t>(size_, 1));
    if (type.blank) std::memcpy(blank.data(), type.blank, size_);
    bring_into_range(members, blank.data());
    if (has_kinds_) write_number(members.front(), blank.data(), static_cast<std::int64_t>(kinds_.size()));
    kinds_.push_back({std::move(members), std::move(blank)});
  }
}

const Layout::Kind& Layout::kind_at(std::int64_t index) const {
  if (static_cast<std::uint64_t>(index) < kinds_.size()) return kinds_[static_cast<std::size_t>(index)];
  throw std::out_of_range{"kind holds " + std::to_string(index) + ", outside its declared range of 0 to " +
                          std::to_string(kinds_.size() - 1)};
}

void Layout::save(const std::byte* value, FieldSink& sink) const {
  const Kind& kind = kind_at(has_kinds_ ? read_number(kinds_.front().members.front(), value) : 0);
  save_members(kind.members, value, sink);
}

void Layout::load(std::byte* value, FieldSource& source) const {
  const Kind& kind = kind_at(has_kinds_ ? source.get(kinds_.front().members.front().type) : 0);
  if (has_kinds_) std::memcpy(value, kind.blank.data(), size_);
  load_members(kind.members, value, kind.blank.data(), source);
}

detail::Saver ValueRef::saver() const {
  return {this, [](const void* erased, FieldSink& sink) {
            const auto& ref = *static_cast<const ValueRef*>(erased);
            ref.layout->save(ref.data, sink);
          }};
}

detail::Loader ValueRef::loader() {
  return {this, [](void* erased, FieldSource& source) {
            const auto& ref = *static_cast<const ValueRef*>(erased);
            ref.layout->load(ref.data, source);
          }};
}

// A schema has no code of its own, so whatever it saves it can load.
detail::Slot ValueRef::slot() {
  return {saver(), loader(), [](const detail::Packed& /*saved*/) { return true; }};
}

Value::Value(const Layout& layout, const void* from)
    : bytes_(std::max<std::size_t>(layout.size(), 1)), ref_{&layout, bytes_.data()} {
  copy_from(from);
}

void Value::copy_from(const void* from) {
  if (ref_.layout->size() > 0) std::memmove(data(), required(from, "the value"), ref_.layout->size());
}

void Value::copy_to(void* to) const {
  if (ref_.layout->size() > 0) std::memcpy(to, data(), ref_.layout->size());
}

void Value::append_to(Bytes& array) const { array.insert(array.end(), data(), data() + ref_.layout->size()); }

}  // namespace netcore::c_api
