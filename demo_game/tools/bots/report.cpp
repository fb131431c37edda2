#include "tools/bots/report.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cmath>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include <nlohmann/json.hpp>

namespace walk::bots {
namespace {

void append(std::string& line, std::string_view text, std::int64_t number) {
  std::array<char, 20> digits{};
  line += text;
  line.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

std::int64_t unix_milliseconds() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds{1};
}

double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

struct Totals {
  explicit Totals(std::span<const Outcome> outcomes) {
    for (const Outcome& outcome : outcomes) {
      joined += outcome.joined ? 1 : 0;
      tunnelled += outcome.stats.tunnelled ? 1 : 0;
      failed += outcome.failure.empty() ? 0 : 1;
      ticks_confirmed += outcome.ticks_confirmed;
      desyncs += outcome.stats.desyncs;
      reconnects += outcome.stats.reconnects;
      corrections += outcome.stats.frame.corrections + outcome.stats.state.corrections;
      inputs_due += outcome.stats.inputs_expected;
      inputs_late += outcome.stats.inputs_late;
      bytes_sent += outcome.stats.traffic.bytes_sent;
      bytes_received += outcome.stats.traffic.bytes_received;
    }
  }

  [[nodiscard]] double inputs_late_percent() const {
    return inputs_due == 0 ? 0
                           : to_thousandths(100 * static_cast<double>(inputs_late) / static_cast<double>(inputs_due));
  }

  int joined = 0;
  int tunnelled = 0;
  int failed = 0;
  std::uint64_t ticks_confirmed = 0;
  std::uint64_t desyncs = 0;
  std::uint64_t reconnects = 0;
  std::uint64_t corrections = 0;
  std::uint64_t inputs_due = 0;
  std::uint64_t inputs_late = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
};

}  // namespace

Trace::Trace(std::string path) : path_{std::move(path)}, file_{std::fopen(path_.c_str(), "wb"), std::fclose} {
  if (!file_) throw std::invalid_argument{"trace " + path_ + ": " + std::generic_category().message(errno)};
  // Unbuffered, so that each line is one write.
  std::setvbuf(file_.get(), nullptr, _IONBF, 0);
}

std::string Trace::label(const std::string& room, PlayerId player) {
  const std::string quoted = nlohmann::json(room).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return R"("room": )" + quoted + R"(, "player": )" + std::to_string(player.value);
}

// By hand, as a JSON tree for each tick of each bot would cost more than the game does.
void Trace::write(const std::string& label, const netcore::Client<Walk>& client, netcore::Feed feed) {
  const World& world = *client.confirmed(feed);
  thread_local std::string line;
  line.clear();
  append(line, R"({"ms": )", unix_milliseconds());
  line.append(", ").append(label).append(R"(, "feed": ")").append(name_of(feed));
  append(line, R"(", "tick": )", world.tick().value);
  line += R"(, "walkers": {)";
  for (const auto& [id, entity] : world.entities()) {
    const Walker* walker = std::get_if<Walker>(&entity);
    if (!walker || (feed == netcore::Feed::state && client.is_stale(id))) continue;
    append(line, line.ends_with('{') ? "\"" : ", \"", id.spawner.value);
    append(line, "\": [", walker->position.x.raw());
    append(line, ", ", walker->position.y.raw());
    line += ']';
  }
  line += "}}\n";
  if (std::fwrite(line.data(), line.size(), 1, file_.get()) != 1) {
    throw std::system_error{errno, std::generic_category(), "trace " + path_};
  }
}

std::string summary_as_json(std::span<const Outcome> outcomes, netcore::Duration elapsed) {
  const Totals totals{outcomes};
  const nlohmann::json summary{
      {"bots", outcomes.size()},
      {"joined", totals.joined},
      {"failed", totals.failed},
      {"path", totals.tunnelled > 0 ? "tunnel" : "direct"},
      {"seconds", to_thousandths(std::chrono::duration<double>{elapsed}.count())},
      {"ticks_confirmed", totals.ticks_confirmed},
      {"desyncs", totals.desyncs},
      {"reconnects", totals.reconnects},
      {"corrections", totals.corrections},
      {"inputs_late_percent", totals.inputs_late_percent()},
      {"bytes_sent", totals.bytes_sent},
      {"bytes_received", totals.bytes_received},
  };
  return summary.dump();
}

std::string summary_as_text(std::span<const Outcome> outcomes) {
  const Totals totals{outcomes};
  std::ostringstream text;
  text << totals.joined << " of " << outcomes.size() << " bots joined: " << totals.ticks_confirmed
       << " ticks confirmed, " << totals.desyncs << " desyncs, " << totals.reconnects << " reconnects, "
       << totals.inputs_late_percent() << "% of inputs late";
  return text.str();
}

}  // namespace walk::bots
