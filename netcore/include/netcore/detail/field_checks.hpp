// One short error for a type that cannot be a field, in place of a long one from each archive.
#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include <cereal/cereal.hpp>

namespace netcore::detail {

class Writer;

template <class T>
struct Pointer {
  static constexpr bool is_shared_and_mutable = std::is_pointer_v<T>;
  static constexpr bool is_polymorphic = false;
};

template <class T, class Deleter>
struct Pointer<std::unique_ptr<T, Deleter>> {
  static constexpr bool is_shared_and_mutable = false;
  static constexpr bool is_polymorphic = std::is_polymorphic_v<T>;
};

template <class T>
struct Pointer<std::shared_ptr<T>> {
  static constexpr bool is_shared_and_mutable = !std::is_const_v<T> && !std::is_polymorphic_v<T>;
  static constexpr bool is_polymorphic = std::is_polymorphic_v<T>;
};

template <class T>
struct Pointer<std::weak_ptr<T>> : Pointer<T*> {};

template <class T>
inline constexpr bool is_wide_text = false;
template <class Letter, class Traits, class Allocator>
inline constexpr bool is_wide_text<std::basic_string<Letter, Traits, Allocator>> = !std::is_same_v<Letter, char>;

// A list is refused if its size is more than the bits that follow, so these would be saved and then fail to load.
template <class T>
concept ListOfNothing = std::is_class_v<typename T::allocator_type> && std::is_empty_v<typename T::value_type> &&
    cereal::traits::is_output_serializable<typename T::value_type, Writer>::value;

template <class T>
concept TooWide = std::is_same_v<T, long double> ||(std::is_arithmetic_v<T> && sizeof(T) > 8);

// Where it has 32 bits, as on Windows, it is no other name for std::int64_t.
template <class T>
concept ShortLong = sizeof(long) == 4 && (std::is_same_v<T, long> || std::is_same_v<T, unsigned long>);

template <class T>
constexpr bool can_be_stored() {
  static_assert(!Pointer<T>::is_shared_and_mutable,
                "copies of a world would share what this points to: store the value, an EntityId or a "
                "std::shared_ptr<const T>");
  static_assert(!Pointer<T>::is_polymorphic, "netcore stores no pointer to a base class: use a std::variant");
  static_assert(!is_wide_text<T>, "netcore stores text as UTF-8: use std::string");
  static_assert(!ListOfNothing<T>, "the elements of this list hold nothing: store their count");
  static_assert(!TooWide<T>, "this number differs between processors: use double or std::int64_t");
  static_assert(!ShortLong<T>, "`long` has 32 bits here, and 64 on Linux and macOS: use std::int64_t");
  return !Pointer<T>::is_shared_and_mutable && !Pointer<T>::is_polymorphic && !is_wide_text<T> && !ListOfNothing<T> &&
         !TooWide<T> && !ShortLong<T>;
}

// The archives know cereal's base_class.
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
  if constexpr (!can_be_stored<T>()) {
    return false;
  } else if constexpr (Count::value == 0) {
    return !lacks_serialize<T>();
  } else {
    return true;
  }
}

}  // namespace netcore::detail
