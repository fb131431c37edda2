// Lines on standard error, for people or for a log collector.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace netcore::server_app {

enum class LogFormat : std::uint8_t { text, json };
enum class LogLevel : std::uint8_t { info, warning, error };

/// A value may be anybody's text: it cannot break its line or forge another field.
struct LogField {
  std::string_view name;
  std::variant<std::uint64_t, std::string> value;
};

using LogFields = std::vector<LogField>;

/// Any thread may write. A thread of its own does the output, so a reader that stalls holds up no tick: it loses the
/// oldest lines instead.
class Log {
 public:
  Log(LogFormat format, LogLevel least);
  /// Writes what is still queued.
  ~Log();

  /// `event` is one of the program's own words, such as "player_joined".
  void write(LogLevel level, std::string_view event, const LogFields& fields = {}) const;

 private:
  struct Output;

  LogFormat format_;
  std::unique_ptr<Output> output_;
};

}  // namespace netcore::server_app
