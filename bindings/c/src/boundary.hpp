// Where calls cross between C and C++, in either direction. No exception does.
#pragma once

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "api.hpp"

namespace netcore::c_api {

class Error : public std::runtime_error {
 public:
  Error(netcore_result code, const std::string& what) : std::runtime_error{what}, code_{code} {}
  [[nodiscard]] netcore_result code() const { return code_; }

 private:
  netcore_result code_;
};

// Turns the exception that is being handled into a code and this thread's error text.
netcore_result note_exception() noexcept;

// For a function that a callback may call.
template <class Work>
netcore_result catching(Work work) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return NETCORE_OK;
    } else {
      return work() ? NETCORE_OK : NETCORE_NONE;
    }
  } catch (...) {
    return note_exception();
  }
}

netcore_result begin_call() noexcept;
netcore_result end_call(netcore_result result) noexcept;

// For all other functions. `work` returns nothing, or whether it found something. The call fails if a callback did,
// also where the library has dealt with that by itself.
template <class Work>
netcore_result guarded(Work work) noexcept {
  const netcore_result entry = begin_call();
  return entry == NETCORE_OK ? end_call(catching(work)) : entry;
}

void begin_hook() noexcept;
void end_hook(const char* name, netcore_result result);

// Throws if the callback fails, as the hook of a C++ game would.
template <class Hook, class... Arguments>
void call_hook(const char* name, Hook hook, Arguments... arguments) {
  begin_hook();
  end_hook(name, hook(arguments...));
}

template <class T>
T* required(T* pointer, const char* name) {
  if (!pointer) throw std::invalid_argument{std::string{name} + " is null"};
  return pointer;
}

inline std::string text_of(const char* text) { return text ? text : ""; }

// Throws unless the size is one that this release or an earlier one could have.
void check_struct_size(std::uint32_t given, std::size_t own, const char* name);

template <class Struct>
Struct* sized(Struct* given, const char* name) {
  check_struct_size(required(given, name)->struct_size, sizeof(Struct), name);
  return given;
}

// A program that was built against an earlier release gets the defaults for what it does not know.
template <class Struct>
Struct read_sized(const Struct* given, const char* name, Struct defaults = {}) {
  const std::uint32_t size = sized(given, name)->struct_size;
  std::memcpy(&defaults, given, size);
  return defaults;
}

template <class Struct>
void write_sized(Struct* out, const char* name, Struct value) {
  value.struct_size = sized(out, name)->struct_size;
  std::memcpy(out, &value, value.struct_size);
}

}  // namespace netcore::c_api
