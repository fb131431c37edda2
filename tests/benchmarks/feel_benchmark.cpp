// Prints the table of docs/guide/latency.md. All of it is in virtual time, so every machine prints the same.
#include <exception>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "feel.hpp"

namespace {

using namespace std::chrono_literals;
using netcore::Duration;
using netcore::LinkConditions;
using netcore::Mode;

using Column = std::vector<std::pair<std::string, std::string>>;

std::string number(double value, int decimals) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(decimals) << value;
  return out.str();
}

std::string milliseconds(Duration duration) { return std::to_string((duration + 500us) / 1ms); }
std::string text(Duration duration) { return milliseconds(duration) + " ms"; }
std::string text(feel::Delays delays) { return milliseconds(delays.mean) + " / " + text(delays.worst); }
std::string percent(double share) { return number(share * 100, 2) + "%"; }

template <class Result>
Result agreed(Result result) {
  if (!result.agreement) throw std::runtime_error{result.agreement.fault};
  return result;
}

Column measure(feel::Setup setup) {
  const auto play = [setup](feel::Play how) {
    how.length = 5min;
    return agreed(feel::quality_of(setup, how));
  };
  const LinkConditions fair = LinkConditions::even(100ms);
  const LinkConditions wifi = LinkConditions::even(150ms, 0.05, 20ms);
  const feel::Quality on_wifi = play({.link = wifi});
  const feel::Quality reliably = play({.link = wifi, .tuning = {.reliable_live = true}});
  const feel::Quality lossy = play({.link = LinkConditions::even(150ms, 0.3, 20ms)});
  const feel::Quality alone = play({.link = fair});
  const feel::Quality beside = play({.link = fair, .with_a_terrible_link = true});
  const feel::Switching switched = agreed(feel::switching(setup, fair));
  const feel::Switching switched_on_wifi = agreed(feel::switching(setup, wifi));

  return {
      {"Key to picture, no delay (mean / worst)", text(feel::key_to_picture(setup, 0ms))},
      {"Key to picture, 300 ms round trip", text(feel::key_to_picture(setup, 300ms))},
      {"The same without prediction", text(feel::key_to_picture(setup, 300ms, {.predict = false}))},
      {"Poor Wi-Fi: late inputs", percent(on_wifi.late_inputs)},
      {"Poor Wi-Fi: corrected ticks", percent(on_wifi.corrected_ticks)},
      {"Poor Wi-Fi: longest stall", text(on_wifi.longest_stall)},
      {"With `reliable_live`: late inputs", percent(reliably.late_inputs)},
      {"With `reliable_live`: corrected ticks", percent(reliably.corrected_ticks)},
      {"With `reliable_live`: longest stall", text(reliably.longest_stall)},
      {"Mode switch: largest jump, in tiles", number(switched.largest_jump, 3)},
      {"The same on poor Wi-Fi", number(switched_on_wifi.largest_jump, 3)},
      {"Mode switch: blank pictures", std::to_string(switched.blank_pictures + switched_on_wifi.blank_pictures)},
      {"30% loss: late inputs", percent(lossy.late_inputs)},
      {"Good links: late inputs, longest stall", percent(alone.late_inputs) + ", " + text(alone.longest_stall)},
      {"The same beside a terrible link", percent(beside.late_inputs) + ", " + text(beside.longest_stall)},
      {"Live again after an outage (mean / worst)", text(feel::recovery(setup))},
  };
}

void print_table() {
  std::vector<Column> columns;
  std::cout << "| |";
  for (const int tick_rate : {20, 60}) {
    for (const Mode mode : {Mode::frame, Mode::state}) {
      std::cout << ' ' << name_of(mode) << ", " << tick_rate << " Hz |" << std::flush;
      columns.push_back(measure({mode, tick_rate}));
    }
  }
  std::cout << "\n|---|---|---|---|---|\n";
  for (std::size_t row = 0; row < columns.front().size(); ++row) {
    std::cout << "| " << columns.front()[row].first << " |";
    for (const Column& column : columns) std::cout << ' ' << column[row].second << " |";
    std::cout << '\n';
  }
}

}  // namespace

int main() {
  try {
    print_table();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "\nfeel-benchmark: " << error.what() << '\n';
    return 1;
  }
}
