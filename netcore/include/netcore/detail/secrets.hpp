// Whether a game has secrets must be known before its room opens, and so before any of its code has run.
#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <cereal/cereal.hpp>

namespace netcore::detail {

// Compiling a call of `set`, even one that never runs, makes `is_set` true from the start of the program.
template <class Game>
class SecretMark {
 public:
  static void set() { static_cast<void>(&setter); }
  static bool is_set() { return flag; }

 private:
  static inline bool flag = false;
  static inline const bool setter = (flag = true);
};

// An archive that is compiled and never run. It marks the game if it can reach an `only_for`, in whatever list,
// alternative or branch that lies.
template <class Game>
class SecretFinder : public cereal::OutputArchive<SecretFinder<Game>> {
 public:
  template <class... T>
  static void search() {
    static_cast<void>(&SecretFinder::operator()<const T&...>);
  }

  template <class... T>
  SecretFinder& operator()(T&&... values) {
    (visit(values), ...);
    return *this;
  }
  template <class T>
  SecretFinder& operator&(T&& value) {
    return (*this)(value);
  }
  template <class T>
  SecretFinder& operator<<(T&& value) {
    return (*this)(value);
  }

  void note_secret() { SecretMark<Game>::set(); }

 private:
  template <class T>
  void visit(const T& value) {
    if constexpr (std::is_class_v<T> || std::is_array_v<T>) {
      if constexpr (cereal::traits::is_output_serializable<T, SecretFinder>::value ||
                    std::is_base_of_v<cereal::traits::detail::BaseCastBase, T>) {
        cereal::OutputArchive<SecretFinder>::operator()(value);
      }
    }
  }
};

// cereal passes on what a `save_minimal` returns, and a class's version, by itself.
template <class Game, class T>
requires std::is_arithmetic_v<T> || std::is_same_v<T, std::string>
void save(SecretFinder<Game>& /*finder*/, const T& /*value*/) {}

template <class Game, class T>
void save(SecretFinder<Game>& finder, const cereal::NameValuePair<T>& named) {
  finder(named.value);
}

template <class Game, class T, class Allocator>
requires std::is_class_v<T>
void save(SecretFinder<Game>& finder, const std::vector<T, Allocator>& values) {
  for (const T& value : values) finder(value);
}

template <class Game, class T>
void save(SecretFinder<Game>& finder, const std::optional<T>& value) {
  if (value) finder(*value);
}

template <class Game, class First, class... Others>
void save(SecretFinder<Game>& finder, const std::variant<First, Others...>& value) {
  std::visit([&](const auto& held) { finder(held); }, value);
}

}  // namespace netcore::detail
