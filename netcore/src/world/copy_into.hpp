#pragma once

#include <memory>

#include "netcore/detail/simulation.hpp"

namespace netcore::detail {

// Reuses the memory of an earlier copy, if there is one.
inline void copy_into(std::unique_ptr<Simulation>& copy, const Simulation& world) {
  if (copy) {
    copy->assign(world);
  } else {
    copy = world.clone();
  }
}

}  // namespace netcore::detail
