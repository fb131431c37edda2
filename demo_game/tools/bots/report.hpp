// What walk-bots writes for scripts to read: the trace and the summary.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>

#include "netcore/client.hpp"
#include "rules/walk.hpp"

namespace walk::bots {

/// A JSON line for each confirmed world. Any thread may write.
class Trace {
 public:
  /// Throws std::invalid_argument if the file cannot be made.
  explicit Trace(std::string path);

  /// The part of a line that is the same for as long as a bot keeps its seat.
  static std::string label(const std::string& room, PlayerId player);
  /// The feed must have a confirmed world. Throws std::system_error.
  void write(const std::string& label, const netcore::Client<Walk>& client, netcore::Feed feed);

 private:
  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// How one bot fared.
struct Outcome {
  bool joined = false;
  std::string failure;  ///< Empty if it was in its room at the end.
  std::uint64_t ticks_confirmed = 0;
  netcore::ClientStats stats;
};

std::string summary_as_json(std::span<const Outcome> outcomes, netcore::Duration elapsed);
std::string summary_as_text(std::span<const Outcome> outcomes);

}  // namespace walk::bots
