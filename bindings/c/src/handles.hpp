// The objects behind handles.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "boundary.hpp"

namespace netcore::c_api {

class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  // A call that gives out text first forgets that of the last one.
  void forget_texts() { texts_.clear(); }
  const char* keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }

 private:
  std::deque<std::string> texts_;
};

// A number that was never given out.
netcore_handle new_handle();
netcore_handle add_object(std::shared_ptr<Object> object);
// The caller shares the object, so it can be destroyed from a callback or a finalizer while it is in use.
std::shared_ptr<Object> find_object(netcore_handle handle, const char* wanted);

// `T::what` names the kinds of handle that are a T.
template <class T>
std::shared_ptr<T> object_of(netcore_handle handle) {
  auto object = std::dynamic_pointer_cast<T>(find_object(handle, T::what));
  if (!object) throw Error{NETCORE_BAD_HANDLE, "handle " + std::to_string(handle) + " is not " + T::what};
  return object;
}

template <class T, class Work>
netcore_result with(netcore_handle handle, Work work) noexcept {
  return guarded([&] { return work(*object_of<T>(handle)); });
}

// `make` returns the object, or null if there is none.
template <class Make>
netcore_result create(netcore_handle* out, Make make) noexcept {
  std::shared_ptr<Object> object;
  const netcore_result made = guarded([&] {
    *required(out, "the place for the handle") = 0;
    object = make();
    return object != nullptr;
  });
  return made == NETCORE_OK ? catching([&] { *out = add_object(std::move(object)); }) : made;
}

}  // namespace netcore::c_api
