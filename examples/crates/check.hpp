#pragma once

#include <string>

namespace crates {

/// Says what holds, or throws std::runtime_error. It runs `program`, which is this one, again with --crash-in.
void check(const std::string& program);

/// Keeps a journal in `folder`, and dies in the middle of the match.
[[noreturn]] void play_until_killed(const std::string& folder);

}  // namespace crates
