#include "support/script.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/forwarding_transport.hpp"

namespace test_support {
namespace {

using netcore::Channel;
using netcore::TransportEvent;
using Kind = TransportEvent::Kind;

// The first three are the channels.
enum class Op : std::uint8_t { live, control, history, connected, closed, next_beat, long_pause, count };

constexpr std::size_t slots = ScriptedTransport::slots;
constexpr std::chrono::milliseconds long_pause{1500};

std::size_t largest_on(Channel channel) {
  return channel == Channel::live ? netcore::max_live_size : netcore::max_reliable_size;
}

ByteView take(ByteView& bytes, std::size_t count) {
  const ByteView taken = bytes.first(std::min(count, bytes.size()));
  bytes = bytes.subspan(taken.size());
  return taken;
}

std::size_t take_number(ByteView& bytes, std::size_t width) {
  std::size_t number = 0;
  for (const std::byte byte : take(bytes, width)) number = number << 8U | std::to_integer<std::size_t>(byte);
  return number;
}

class Recorder : public ForwardingTransport {
 public:
  Recorder(std::unique_ptr<Transport> inner, Bytes& script) : ForwardingTransport{std::move(inner)}, script_{script} {}

  LinkId connect(netcore::Address address) override {
    return links_.emplace_back(ForwardingTransport::connect(address));
  }

  std::optional<TransportEvent> poll() override {
    auto event = ForwardingTransport::poll();
    if (event) {
      record(*event);
    } else if (std::exchange(in_beat_, false)) {
      write(Op::next_beat, 0);
    }
    return event;
  }

  void update(netcore::Time now) override {
    in_beat_ = true;
    ForwardingTransport::update(now);
  }

 private:
  void record(const TransportEvent& event) {
    const auto index = static_cast<std::size_t>(std::ranges::find(links_, event.link) - links_.begin());
    if (index == links_.size()) links_.push_back(event.link);
    if (event.kind != Kind::received) return write(event.kind == Kind::connected ? Op::connected : Op::closed, index);

    write(static_cast<Op>(event.channel), index);
    script_.push_back(static_cast<std::byte>(event.data.size() >> 8U));
    script_.push_back(static_cast<std::byte>(event.data.size()));
    script_.insert(script_.end(), event.data.begin(), event.data.end());
  }

  void write(Op op, std::size_t link) {
    script_.push_back(static_cast<std::byte>(static_cast<std::size_t>(op) * slots + link % slots));
  }

  Bytes& script_;
  std::vector<LinkId> links_;
  bool in_beat_ = false;
};

}  // namespace

std::unique_ptr<netcore::Transport> recording(std::unique_ptr<netcore::Transport> transport, Bytes& script) {
  return std::make_unique<Recorder>(std::move(transport), script);
}

netcore::Duration ScriptedTransport::queue_beat(ByteView& script) {
  while (!script.empty()) {
    const std::size_t head = take_number(script, 1);
    const auto op = static_cast<Op>(head / slots % static_cast<std::size_t>(Op::count));
    if (op == Op::next_beat) break;
    if (op == Op::long_pause) return long_pause;

    TransportEvent event{.kind = op == Op::connected ? Kind::connected : Kind::closed};
    if (op <= Op::history) {
      const auto channel = static_cast<Channel>(op);
      const std::size_t size = take_number(script, 2) % (largest_on(channel) + 1);
      event = {.kind = Kind::received, .channel = channel, .data = take(script, size)};
    }
    steps_.push_back({event, head % slots});
  }
  return beat;
}

LinkId ScriptedTransport::connect(netcore::Address /*address*/) {
  Link& link = links_[last_id_ % slots];
  link = {.id = LinkId{++last_id_}};
  return link.id;
}

void ScriptedTransport::drop(LinkId link) {
  const auto found = std::ranges::find(links_, link, &Link::id);
  if (found != links_.end()) *found = {};
}

std::optional<TransportEvent> ScriptedTransport::poll() {
  while (!steps_.empty()) {
    Step step = steps_.front();
    steps_.pop_front();
    if (!admit(step)) continue;
    // A block of its own lets ASan see a read past the message's end, or after the next poll.
    message_ = Bytes(step.event.data.begin(), step.event.data.end());
    step.event.data = message_;
    return step.event;
  }
  return std::nullopt;
}

bool ScriptedTransport::admit(Step& step) {
  Link& link = links_[step.slot];
  const Kind kind = step.event.kind;
  if (end_ == End::server && kind == Kind::connected && link.id == LinkId{}) link.id = LinkId{++last_id_};
  if (link.id == LinkId{}) return false;

  step.event.link = link.id;
  if (kind == Kind::connected) return !std::exchange(link.connected, true);
  if (kind == Kind::received) return link.connected;
  link = {};
  return true;
}

void ScriptedTransport::send(LinkId /*link*/, Channel channel, ByteView message) {
  if (message.size() > largest_on(channel)) throw std::length_error{"the message is too large for its channel"};
}

}  // namespace test_support
