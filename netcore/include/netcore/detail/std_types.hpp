// The standard library's types as fields. These overloads win over cereal's own, which would make a value change its
// bytes when it is saved and loaded, differ between processors, or trust what it reads.
#pragma once

#include <algorithm>
#include <any>
#include <bitset>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include <cereal/types/array.hpp>

#include "netcore/detail/archive.hpp"

namespace netcore::detail {

inline void save(Writer& writer, const std::string& text) {
  save_named(writer, "size", size_type, text.size());
  writer.sink().put_text(text);
}

inline void load(Reader& reader, std::string& text) {
  text.resize(load_size(reader));
  reader.source().get_bytes(std::as_writable_bytes(std::span{text}));
}

template <class T>
concept NotBool = !std::is_same_v<T, bool>;

template <NotBool T, class Allocator>
void save(Writer& writer, const std::vector<T, Allocator>& values) {
  save_named(writer, "size", size_type, values.size());
  if constexpr (std::is_same_v<T, std::byte>) {
    writer.sink().put_bytes(values);
  } else {
    for (std::size_t index = 0; index < values.size(); ++index) {
      writer.sink().enter_element(index);
      writer(values[index]);
      writer.sink().leave();
    }
  }
}

template <NotBool T, class Allocator>
void load(Reader& reader, std::vector<T, Allocator>& values) {
  const std::size_t size = load_size(reader);
  if constexpr (std::is_same_v<T, std::byte>) {
    values.resize(size);
    reader.source().get_bytes(values);
  } else {
    // Growing as elements arrive keeps memory in proportion to the data, whatever the size claims.
    values.clear();
    while (values.size() < size) reader(values.emplace_back());
  }
}

template <class T>
void save(Writer& writer, const std::optional<T>& value) {
  save_named(writer, "present", type_of<bool>(), value.has_value());
  if (value) writer(*value);
}

template <class T>
void load(Reader& reader, std::optional<T>& value) {
  value.reset();
  if (reader.source().get(type_of<bool>()) != 0) reader(value.emplace(T{}));
}

// A natural number, so that alternatives can be added at the end without changing how the old ones are stored.
template <std::size_t count>
inline constexpr FieldType kind_type{FieldKind::natural, 0, count - 1};

// The first alternative is named, as it is in cereal's overload. Otherwise neither would be the better match.
template <class First, class... Others>
void save(Writer& writer, const std::variant<First, Others...>& value) {
  save_named(writer, "kind", kind_type<1 + sizeof...(Others)>, value.index());
  const auto save_held = [&](const auto& held) {
    writer.sink().note_alternative(typeid(held));
    writer(held);
  };
  std::visit(save_held, value);
}

template <class Variant, std::size_t... index>
void load_kind(Reader& reader, Variant& value, std::index_sequence<index...> /*all*/) {
  const auto kind = static_cast<std::size_t>(reader.source().get(kind_type<sizeof...(index)>));
  ((kind == index ? static_cast<void>(reader(value.template emplace<index>())) : void()), ...);
}

template <class First, class... Others>
void load(Reader& reader, std::variant<First, Others...>& value) {
  load_kind(reader, value, std::index_sequence_for<First, Others...>{});
}

inline void serialize(Writer& /*writer*/, const std::monostate& /*nothing*/) {}
inline void serialize(Reader& /*reader*/, const std::monostate& /*nothing*/) {}

// In the order of the elements' packed bytes: a hash table's own order depends on its history.
template <bool has_unique_keys, class Table>
void save_sorted(Writer& writer, const Table& table) {
  constexpr bool is_map = requires { typename Table::mapped_type; };
  std::vector<std::pair<Bytes, const typename Table::value_type*>> sorted;
  for (const auto& element : table) {
    if constexpr (!is_map) {
      sorted.emplace_back(pack_bytes(saver(element)), &element);
    } else if constexpr (has_unique_keys) {
      sorted.emplace_back(pack_bytes(saver(element.first)), &element);
    } else {
      sorted.emplace_back(pack_bytes(saver(cereal::make_map_item(element.first, element.second))), &element);
    }
  }
  std::sort(sorted.begin(), sorted.end(), [](const auto& one, const auto& other) { return one.first < other.first; });
  save_named(writer, "size", size_type, sorted.size());
  for (const auto& [bytes, element] : sorted) {
    if constexpr (is_map) {
      writer(cereal::make_map_item(element->first, element->second));
    } else {
      writer(*element);
    }
  }
}

template <class Key, class T, class Hash, class Equal, class Allocator>
void save(Writer& writer, const std::unordered_map<Key, T, Hash, Equal, Allocator>& table) {
  save_sorted<true>(writer, table);
}

template <class Key, class T, class Hash, class Equal, class Allocator>
void save(Writer& writer, const std::unordered_multimap<Key, T, Hash, Equal, Allocator>& table) {
  save_sorted<false>(writer, table);
}

template <class Key, class Hash, class Equal, class Allocator>
void save(Writer& writer, const std::unordered_set<Key, Hash, Equal, Allocator>& table) {
  save_sorted<true>(writer, table);
}

template <class Key, class Hash, class Equal, class Allocator>
void save(Writer& writer, const std::unordered_multiset<Key, Hash, Equal, Allocator>& table) {
  save_sorted<false>(writer, table);
}

// cereal loads equal keys in reverse, in this and the next.
template <class Key, class T, class Compare, class Allocator>
void load(Reader& reader, std::multimap<Key, T, Compare, Allocator>& map) {
  map.clear();
  for (std::size_t left = load_size(reader); left > 0; --left) {
    std::pair<Key, T> element{};
    reader(cereal::make_map_item(element.first, element.second));
    map.insert(map.end(), std::move(element));
  }
}

template <class Key, class Compare, class Allocator>
void load(Reader& reader, std::multiset<Key, Compare, Allocator>& set) {
  set.clear();
  for (std::size_t left = load_size(reader); left > 0; --left) {
    Key key{};
    reader(key);
    set.insert(set.end(), std::move(key));
  }
}

// cereal builds the heap again, which swaps elements of equal priority.
template <class T, class Container, class Compare>
void load(Reader& reader, std::priority_queue<T, Container, Compare>& queue) {
  struct Opened : std::priority_queue<T, Container, Compare> {
    void read(Reader& from) {
      from(this->comp, this->c);
      if (!std::is_heap(this->c.begin(), this->c.end(), this->comp)) fail_to_decode("a queue is out of order");
    }
  } opened;
  opened.read(reader);
  queue.swap(opened);
}

// cereal's forms, as it writes them where `long` has 64 bits.
enum class BitsetForm : std::uint8_t { number, long_number, text };

template <std::size_t size>
void save(Writer& writer, const std::bitset<size>& bits) {
  if ((bits >> 64).none()) {
    writer(cereal::make_nvp("type", BitsetForm::number), cereal::make_nvp("data", bits.to_ullong()));
  } else {
    writer(cereal::make_nvp("type", BitsetForm::text), cereal::make_nvp("data", bits.to_string()));
  }
}

template <std::size_t size>
void load(Reader& reader, std::bitset<size>& bits) {
  BitsetForm form{};
  reader(form);
  if (form > BitsetForm::text) fail_to_decode("a bitset has an unknown form");
  if (form == BitsetForm::text) {
    std::string digits;
    reader(digits);
    bits = std::bitset<size>{digits};
  } else {
    std::uint64_t number = 0;
    reader(number);
    bits = number;
  }
}

// In cereal's, a forged id can make a cycle, or name an object of another type.
template <class T>
void load(Reader& reader, std::shared_ptr<const T>& pointer) {
  std::uint32_t id = 0;
  reader(id);
  if ((id & cereal::detail::msb_32bit) != 0) {
    auto loaded = std::make_shared<T>();
    reader(*loaded);
    pointer = std::move(loaded);
    reader.registerSharedPointer(id, std::make_shared<std::any>(pointer));
  } else if (const auto earlier = std::static_pointer_cast<std::any>(reader.getSharedPointer(id))) {
    pointer = std::any_cast<std::shared_ptr<const T>>(*earlier);
  } else {
    pointer.reset();
  }
}

}  // namespace netcore::detail
