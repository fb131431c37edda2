#pragma once

#include <dlfcn.h>

#include <bit>

namespace netcore::platform {

/// The function that a shared library defines under `name`, which netcore's own definition hides.
template <class Function>
Function* shadowed(const char* name) {
  return std::bit_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace netcore::platform
