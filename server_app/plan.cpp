#include "server_app/plan.hpp"

#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

namespace netcore::server_app {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array modes{Mode::frame, Mode::state, Mode::both};
constexpr int label_width = 24;
constexpr int figure_width = 16;

Json to_json(Bandwidth bandwidth) {
  return {{"bytes_per_second", bandwidth.bytes_per_second},
          {"megabytes_per_second", bandwidth.megabytes_per_second()},
          {"megabits_per_second", bandwidth.megabits_per_second()}};
}

Json to_json(Duplex flow) { return {{"up", to_json(flow.up)}, {"down", to_json(flow.down)}}; }

void write_row(std::ostream& out, const std::string& label, Bandwidth player, Bandwidth total) {
  out << std::left << std::setw(label_width) << label << std::right << std::fixed << std::setprecision(0)
      << std::setw(figure_width) << player.bytes_per_second << std::setprecision(4) << std::setw(figure_width)
      << total.megabytes_per_second() << std::setw(figure_width) << total.megabits_per_second() << '\n';
}

}  // namespace

std::string plan_as_text(const Workload& workload) {
  const CapacityPlan plan = plan_capacity(workload);
  std::ostringstream out;
  out << plan.players << " players at " << workload.tick_rate << " Hz, "
      << workload.round_trip / std::chrono::milliseconds{1} << " ms round trip\n\n"
      << std::setw(label_width + figure_width) << "B/s per player" << std::setw(figure_width) << "MB/s in all"
      << std::setw(figure_width) << "Mbit/s in all" << '\n';
  write_row(out, "textbook: inputs alone", {plan.textbook.bytes_per_second / static_cast<double>(plan.players)},
            plan.textbook);
  for (const Mode mode : modes) {
    const Estimate& estimate = plan.of(mode);
    write_row(out, std::string{name_of(mode)} + ": up", estimate.player.up, estimate.total.up);
    write_row(out, std::string{name_of(mode)} + ": down", estimate.player.down, estimate.total.down);
  }
  out << "\nUp is toward the server. The modes count headers, repeats and the fan-out to every player.\n";
  return out.str();
}

std::string plan_as_json(const Workload& workload) {
  const CapacityPlan plan = plan_capacity(workload);
  Json json{{"players", plan.players},
            {"input_bytes_per_second", std::llround(plan.textbook.bytes_per_second)},
            {"textbook", to_json(plan.textbook)}};
  for (const Mode mode : modes) {
    json[std::string{name_of(mode)}] = {{"player", to_json(plan.of(mode).player)},
                                        {"total", to_json(plan.of(mode).total)}};
  }
  return json.dump() + '\n';
}

}  // namespace netcore::server_app
