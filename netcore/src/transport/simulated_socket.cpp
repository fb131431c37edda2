#include <map>
#include <stdexcept>
#include <utility>

#include "netcore/link_simulator.hpp"
#include "transport/fault_model.hpp"
#include "transport/link_rules.hpp"

namespace netcore {

class SimulatedSocket::Direction {
 public:
  struct Held {
    Path path;
    Bytes bytes;
  };

  explicit Direction(std::uint64_t seed) : model_{seed} {}

  void put(const LinkFaults& faults, const Path& path, ByteView bytes, Time now) {
    for (const Time due : model_.carry(faults, now, wire_size(path.remote, bytes))) {
      held_.emplace(due, Held{path, {bytes.begin(), bytes.end()}});
    }
  }

  // Valid until the next call.
  const Held* take(Time now) {
    if (next_due() > now) return nullptr;
    taken_ = std::move(held_.extract(held_.begin()).mapped());
    return &taken_;
  }

  [[nodiscard]] Time next_due() const { return held_.empty() ? Time::max() : held_.begin()->first; }
  void clear() { held_.clear(); }

 private:
  FaultModel model_;
  std::multimap<Time, Held> held_;
  Held taken_;
};

SimulatedSocket::SimulatedSocket(std::shared_ptr<DatagramSocket> inner, const LinkConditions& conditions,
                                 std::uint64_t seed)
    : inner_{std::move(inner)},
      conditions_{checked(conditions)},
      up_{std::make_unique<Direction>(seed)},
      down_{std::make_unique<Direction>(~seed)} {
  if (!inner_) throw std::invalid_argument{"a socket is null"};
}

SimulatedSocket::~SimulatedSocket() = default;

void SimulatedSocket::set_conditions(const LinkConditions& conditions) {
  conditions_ = checked(conditions);
  if (!conditions_.cut) return;
  up_->clear();
  down_->clear();
}

void SimulatedSocket::update(Time now) {
  constexpr int most_reads = 4096;
  now_ = std::max(now_, now);
  inner_->update(now);
  for (int reads = 0; reads < most_reads; ++reads) {
    const std::optional<Received> datagram = inner_->receive();
    if (!datagram) break;
    if (!conditions_.cut) down_->put(conditions_.down, datagram->path, datagram->bytes, now_);
  }
  flush();
}

std::optional<DatagramSocket::Received> SimulatedSocket::receive() {
  const Direction::Held* held = down_->take(now_);
  return held ? std::optional{Received{held->path, held->bytes}} : std::nullopt;
}

void SimulatedSocket::send(const Path& path, ByteView bytes) {
  if (!conditions_.cut) up_->put(conditions_.up, path, bytes, now_);
}

void SimulatedSocket::flush() {
  while (const Direction::Held* held = up_->take(now_)) inner_->send(held->path, held->bytes);
  inner_->flush();
}

void SimulatedSocket::prepare_wait(WaitSet& set) const {
  inner_->prepare_wait(set);
  const Time due = std::min(up_->next_due(), down_->next_due());
  if (due != Time::max()) set.limit = std::min(set.limit, std::max(due, now_) - now_);
}

}  // namespace netcore
