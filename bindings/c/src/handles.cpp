#include "handles.hpp"

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace netcore::c_api {
namespace {

struct Registry {
  std::mutex mutex;
  std::unordered_map<netcore_handle, std::shared_ptr<Object>> objects;
};

// Never destroyed: at exit, the runtime that a game's `release` would call may be gone.
Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

}  // namespace

netcore_handle new_handle() {
  // Far from the small numbers that a program might pass by mistake.
  static std::atomic<netcore_handle> last{netcore_handle{1} << 32U};
  return ++last;
}

netcore_handle add_object(std::shared_ptr<Object> object) {
  const std::lock_guard lock{registry().mutex};
  return registry().objects.emplace(new_handle(), std::move(object)).first->first;
}

std::shared_ptr<Object> find_object(netcore_handle handle, const char* wanted) {
  if (handle == 0) throw Error{NETCORE_BAD_HANDLE, std::string{"the handle is 0, and not "} + wanted};
  const std::lock_guard lock{registry().mutex};
  const auto found = registry().objects.find(handle);
  if (found != registry().objects.end()) return found->second;
  throw Error{NETCORE_BAD_HANDLE, "handle " + std::to_string(handle) + " was destroyed, or never was " + wanted};
}

}  // namespace netcore::c_api

netcore_result netcore_destroy(netcore_handle handle) {
  using namespace netcore::c_api;
  return catching([&] {
    const std::shared_ptr<Object> outlives_the_lock = find_object(handle, "a handle");
    const std::lock_guard lock{registry().mutex};
    registry().objects.erase(handle);
  });
}
