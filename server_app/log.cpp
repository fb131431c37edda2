#include "server_app/log.hpp"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <nlohmann/json.hpp>

#include "cli/text.hpp"
#include "netcore/text.hpp"

namespace netcore::server_app {
namespace {

constexpr std::size_t queued_lines = 2048;

spdlog::level::level_enum spdlog_level(LogLevel level) {
  if (level == LogLevel::info) return spdlog::level::info;
  return level == LogLevel::warning ? spdlog::level::warn : spdlog::level::err;
}

std::string as_json(std::string_view text) {
  // Pure ASCII, as some readers also end a line at U+0085 or U+2028.
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string written(const LogField& field, LogFormat format) {
  if (const auto* number = std::get_if<std::uint64_t>(&field.value)) return std::to_string(*number);
  const auto& text = std::get<std::string>(field.value);
  return format == LogFormat::json ? as_json(text) : in_quotes(text);
}

}  // namespace

struct Log::Output {
  std::shared_ptr<spdlog::details::thread_pool> writer =
      std::make_shared<spdlog::details::thread_pool>(queued_lines, 1);
  std::shared_ptr<spdlog::logger> logger =
      std::make_shared<spdlog::async_logger>("server", std::make_shared<spdlog::sinks::stderr_sink_mt>(), writer,
                                             spdlog::async_overflow_policy::overrun_oldest);
};

Log::Log(LogFormat format, LogLevel least) : format_{format}, output_{std::make_unique<Output>()} {
  const char* pattern =
      format == LogFormat::json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})" : "%Y-%m-%dT%H:%M:%S.%eZ %l %v";
  output_->logger->set_formatter(
      std::make_unique<spdlog::pattern_formatter>(pattern, spdlog::pattern_time_type::utc, "\n"));
  output_->logger->set_level(spdlog_level(least));
}

Log::~Log() = default;

void Log::write(LogLevel level, std::string_view event, const LogFields& fields) const {
  const bool json = format_ == LogFormat::json;
  std::string line = json ? R"("event":)" + as_json(event) : std::string{event};
  for (const LogField& field : fields) {
    line += json ? ',' + as_json(field.name) + ':' : ' ' + std::string{field.name} + '=';
    line += written(field, format_);
  }
  output_->logger->log(spdlog_level(level), spdlog::string_view_t{line});
}

}  // namespace netcore::server_app
