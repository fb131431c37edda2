#pragma once

namespace crates {

/// Says what holds, or throws std::runtime_error.
void check();

}  // namespace crates
