#include "boundary.hpp"

#include <array>
#include <cstdlib>
#include <string_view>

#include "netcore/replay.hpp"

namespace netcore::c_api {
namespace {

// Plain arrays, as MinGW cannot safely destroy a thread's objects in a DLL.
using ErrorText = std::array<char, 2048>;

struct ThreadState {
  ErrorText error;
  ErrorText hook_error;  // of the first callback that failed in this call
  bool in_call;
  bool hook_failed;
  bool explained;  // the running callback has left an error text
};

thread_local ThreadState state;

void store(ErrorText& into, std::string_view text) {
  std::size_t size = std::min(text.size(), into.size() - 1);
  while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xc0U) == 0x80U) --size;
  std::memmove(into.data(), text.data(), size);
  into[size] = '\0';
}

netcore_result fail(netcore_result code, std::string_view why) {
  store(state.error, why);
  state.explained = true;
  return code;
}

}  // namespace

netcore_result note_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return fail(error.code(), error.what());
  } catch (const DecodeError& error) {
    return fail(NETCORE_BAD_DATA, error.what());
  } catch (const ReplayError& error) {
    return fail(NETCORE_BAD_DATA, error.what());
  } catch (const std::invalid_argument& error) {
    return fail(NETCORE_BAD_ARGUMENT, error.what());
  } catch (const std::out_of_range& error) {
    return fail(NETCORE_BAD_ARGUMENT, error.what());
  } catch (const std::length_error& error) {
    return fail(NETCORE_BAD_ARGUMENT, error.what());
  } catch (const std::logic_error& error) {
    return fail(NETCORE_WRONG_STATE, error.what());
  } catch (const std::exception& error) {
    return fail(NETCORE_SYSTEM_ERROR, error.what());
  } catch (...) {
    return fail(NETCORE_SYSTEM_ERROR, "an unknown exception");
  }
}

netcore_result begin_call() noexcept {
  if (state.in_call) return fail(NETCORE_WRONG_STATE, "a game's callback cannot make this call");
  state.in_call = true;
  state.hook_failed = false;
  return NETCORE_OK;
}

netcore_result end_call(netcore_result result) noexcept {
  state.in_call = false;
  return state.hook_failed ? fail(NETCORE_CALLBACK_FAILED, state.hook_error.data()) : result;
}

void begin_hook() noexcept { state.explained = false; }

void end_hook(const char* name, netcore_result result) {
  if (result == NETCORE_OK) return;
  const std::string why = state.explained ? state.error.data() : "it returned " + std::to_string(result);
  const std::string text = std::string{name} + " failed: " + why;
  if (!std::exchange(state.hook_failed, true)) store(state.hook_error, text);
  throw Error{NETCORE_CALLBACK_FAILED, text};
}

void check_struct_size(std::uint32_t given, std::size_t own, const char* name) {
  if (given >= 2 * sizeof(given) && given <= own && given % sizeof(given) == 0) return;
  throw std::invalid_argument{"the struct_size of " + std::string{name} + " is " + std::to_string(given) +
                              ", and this library's is " + std::to_string(own)};
}

}  // namespace netcore::c_api

const char* netcore_error() { return netcore::c_api::state.error.data(); }

netcore_result netcore_fail(const char* why) {
  return netcore::c_api::fail(NETCORE_CALLBACK_FAILED, why ? why : "it gave no reason");
}

void* netcore_allocate(uint32_t size) { return std::calloc(std::max(size, 1U), 1); }
void netcore_free(void* memory) { std::free(memory); }
