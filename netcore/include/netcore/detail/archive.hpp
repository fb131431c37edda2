// The cereal archives that turn `serialize` functions into fields.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <cereal/cereal.hpp>
#include <cereal/types/array.hpp>

#include "netcore/detail/fields.hpp"

namespace netcore::detail {

inline constexpr int max_nesting = 32;

// One short error for a type, in place of a long one from each archive. The archives know cereal's base_class.
template <class T>
constexpr bool lacks_serialize() {
  constexpr bool base = std::is_base_of_v<cereal::traits::detail::BaseCastBase, T>;
  constexpr bool deferred = std::is_base_of_v<cereal::detail::DeferredDataCore, T>;
  static_assert(!deferred, "netcore stores no deferred fields: list this one without cereal::defer");
  static_assert(base || deferred,
                "this type needs: template <class Archive> void serialize(Archive&); or its <cereal/types/...> header");
  return !base;
}

template <class T, class Archive>
constexpr bool check_serialize() {
  using namespace cereal::traits::detail;
  using Count = std::conditional_t<Archive::is_saving::value, count_output_serializers<T, Archive>,
                                   count_input_serializers<T, Archive>>;
  if constexpr (Count::value == 0) {
    return !lacks_serialize<T>();
  } else {
    return true;
  }
}

class Writer : public cereal::OutputArchive<Writer> {
 public:
  explicit Writer(FieldSink& sink) : OutputArchive{this}, sink_{&sink} {}

  template <class... T>
  Writer& operator()(T&&... values) {
    if constexpr ((check_serialize<std::remove_cvref_t<T>, Writer>() && ...)) {
      OutputArchive::operator()(std::forward<T>(values)...);
    }
    return *this;
  }

  // cereal's own would skip the check.
  template <class T>
  Writer& operator&(T&& value) {
    return (*this)(std::forward<T>(value));
  }
  template <class T>
  Writer& operator<<(T&& value) {
    return (*this)(std::forward<T>(value));
  }

  [[nodiscard]] FieldSink& sink() const { return *sink_; }

  // What could never be read back must not be stored.
  void descend() {
    if (++depth_ > max_nesting) throw std::length_error{"values are nested too deeply"};
  }
  void ascend() { --depth_; }

 private:
  FieldSink* sink_;
  int depth_ = 0;
};

class Reader : public cereal::InputArchive<Reader> {
 public:
  explicit Reader(FieldSource& source) : InputArchive{this}, source_{&source} {}

  template <class... T>
  Reader& operator()(T&&... values) {
    if constexpr ((check_serialize<std::remove_cvref_t<T>, Reader>() && ...)) {
      InputArchive::operator()(std::forward<T>(values)...);
    }
    return *this;
  }

  template <class T>
  Reader& operator&(T&& value) {
    return (*this)(std::forward<T>(value));
  }
  template <class T>
  Reader& operator>>(T&& value) {
    return (*this)(std::forward<T>(value));
  }

  [[nodiscard]] FieldSource& source() const { return *source_; }

  void descend() {
    if (++depth_ > max_nesting) fail_to_decode("values are nested too deeply");
  }
  void ascend() { --depth_; }

 private:
  FieldSource* source_;
  int depth_ = 0;
};

template <class T>
inline constexpr bool nests = std::is_class_v<T>;
template <class T>
inline constexpr bool nests<cereal::NameValuePair<T>> = false;

template <class Archive>
concept OwnArchive = std::is_same_v<Archive, Writer> || std::is_same_v<Archive, Reader>;

template <OwnArchive Archive, class T>
void prologue(Archive& archive, const T& /*value*/) {
  if constexpr (nests<T>) archive.descend();
}

template <OwnArchive Archive, class T>
void epilogue(Archive& archive, const T& /*value*/) {
  if constexpr (nests<T>) archive.ascend();
}

// Moves one field either way. cereal's other archives see a plain value.
template <class Archive, class T>
void transfer(Archive& archive, const FieldType& type, T& value) {
  if constexpr (std::is_same_v<Archive, Writer>) {
    archive.sink().put(type, static_cast<std::int64_t>(value));
  } else if constexpr (std::is_same_v<Archive, Reader>) {
    value = static_cast<T>(archive.source().get(type));
  } else {
    archive(value);
  }
}

template <class Archive>
bool admits(Archive& archive, Audience fields) {
  if constexpr (std::is_same_v<Archive, Writer>) {
    return archive.sink().admits(fields);
  } else if constexpr (std::is_same_v<Archive, Reader>) {
    return archive.source().admits(fields);
  } else {
    return true;
  }
}

// Whether char has a sign differs between processors.
template <class T>
using Portable = std::conditional_t<std::is_same_v<T, char>, unsigned char, T>;

template <class T>
constexpr FieldType type_of() {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_same_v<T, bool>) {
    return {FieldKind::flag, 0, 1};
  } else if constexpr (sizeof(T) == 1) {
    return {FieldKind::ranged, Limits::min(), Limits::max()};
  } else if constexpr (sizeof(T) == sizeof(std::int64_t)) {
    return {Limits::is_signed ? FieldKind::integer : FieldKind::natural};
  } else {
    return {Limits::is_signed ? FieldKind::integer : FieldKind::natural, Limits::min(), Limits::max()};
  }
}

inline constexpr FieldType float_type{FieldKind::real32, 0, UINT32_MAX};
inline constexpr FieldType double_type{FieldKind::real64};
inline constexpr FieldType size_type{FieldKind::natural, 0, UINT32_MAX};

template <class T>
requires std::is_arithmetic_v<T>
void save(Writer& writer, const T& value) {
  if constexpr (std::is_same_v<T, float>) {
    writer.sink().put(float_type, std::bit_cast<std::uint32_t>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    writer.sink().put(double_type, std::bit_cast<std::int64_t>(value));
  } else {
    writer.sink().put(type_of<Portable<T>>(), static_cast<std::int64_t>(static_cast<Portable<T>>(value)));
  }
}

template <class T>
requires std::is_arithmetic_v<T>
void load(Reader& reader, T& value) {
  if constexpr (std::is_same_v<T, float>) {
    value = std::bit_cast<float>(static_cast<std::uint32_t>(reader.source().get(float_type)));
  } else if constexpr (std::is_floating_point_v<T>) {
    value = std::bit_cast<double>(reader.source().get(double_type));
  } else {
    transfer(reader, type_of<Portable<T>>(), value);
  }
}

template <class T>
void save(Writer& writer, const cereal::NameValuePair<T>& named) {
  writer.sink().enter(named.name);
  writer(named.value);
  writer.sink().leave();
}

template <class T>
void load(Reader& reader, cereal::NameValuePair<T>& named) {
  reader(named.value);
}

inline void save_named(Writer& writer, const char* name, const FieldType& type, std::size_t value) {
  writer.sink().enter(name);
  writer.sink().put(type, static_cast<std::int64_t>(value));
  writer.sink().leave();
}

inline std::size_t load_size(Reader& reader) {
  const auto size = static_cast<std::size_t>(reader.source().get(size_type));
  if (size > reader.source().most_left()) fail_to_decode("a size is larger than the data that follows it");
  return size;
}

template <class T>
void save(Writer& writer, const cereal::SizeTag<T>& tag) {
  save_named(writer, "size", size_type, static_cast<std::size_t>(tag.size));
}

template <class T>
void load(Reader& reader, cereal::SizeTag<T>& tag) {
  tag.size = load_size(reader);
}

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
template <class... Kinds>
inline constexpr FieldType kind_type{FieldKind::natural, 0, sizeof...(Kinds) - 1};

template <class... Kinds>
void save(Writer& writer, const std::variant<Kinds...>& value) {
  save_named(writer, "kind", kind_type<Kinds...>, value.index());
  std::visit([&](const auto& held) { writer(held); }, value);
}

template <class Variant, std::size_t... index>
void load_kind(Reader& reader, Variant& value, std::size_t kind, std::index_sequence<index...> /*all*/) {
  ((kind == index ? static_cast<void>(reader(value.template emplace<index>())) : void()), ...);
}

template <class... Kinds>
void load(Reader& reader, std::variant<Kinds...>& value) {
  const auto kind = static_cast<std::size_t>(reader.source().get(kind_type<Kinds...>));
  load_kind(reader, value, kind, std::index_sequence_for<Kinds...>{});
}

}  // namespace netcore::detail

CEREAL_SETUP_ARCHIVE_TRAITS(netcore::detail::Reader, netcore::detail::Writer)

namespace netcore::detail {

template <class T>
Saver saver(const T& value) {
  return {&value, [](const void* erased, FieldSink& sink) { Writer{sink}(*static_cast<const T*>(erased)); }};
}

template <class T>
Loader loader(T& value) {
  return {&value, [](void* erased, FieldSource& source) { Reader{source}(*static_cast<T*>(erased)); }};
}

}  // namespace netcore::detail
