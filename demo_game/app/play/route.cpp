#include "app/play/route.hpp"

#include <iostream>
#include <mutex>

#include "app/play/local_server.hpp"
#include "app/play/worker.hpp"
#include "netcore/link_simulator.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;

class MemoryRoute final : public Route {
 public:
  explicit MemoryRoute(const Plan& plan) : server_{plan, &network_} {}

  std::optional<netcore::Client<Walk>> connect(netcore::ClientOptions options) override {
    auto transport = network_.open();
    endpoint_ = transport->local_address();
    options.address = netcore::to_string(server_.address());
    return netcore::Client<Walk>{std::move(options), {}, std::move(transport)};
  }

  void update(netcore::Time now) override { server_.update(now); }
  void set_conditions(const netcore::LinkConditions& link) override { network_.set_conditions(endpoint_, link); }
  [[nodiscard]] std::string description() const override { return "Playing alone, with no sockets"; }

 private:
  netcore::MemoryNetwork network_;
  LocalServer server_;
  netcore::Address endpoint_;
};

// The relay and a built-in server have threads, or each picture's drawing would add to the latency that is shown.
class SocketRoute final : public Route {
 public:
  explicit SocketRoute(const Plan& plan) {
    if (plan.server == Plan::Server::remote) {
      look_up(plan.address);
    } else {
      serve(plan);
    }
  }

  ~SocketRoute() override {
    serving_.reset();
    if (server_) server_->stop();
  }

  std::optional<netcore::Client<Walk>> connect(netcore::ClientOptions options) override {
    if (!server_ && lookup_.wait_for(0s) != std::future_status::ready) return std::nullopt;
    relay_.emplace(server_ ? server_->address() : lookup_.get(), netcore::LinkConditions{});
    options.address = netcore::to_string(relay_->address());
    relaying_.emplace([this] {
      std::this_thread::sleep_for(1ms);
      update_relay();
    });
    return netcore::Client<Walk>{std::move(options)};
  }

  void update(netcore::Time /*now*/) override {
    if (serving_) serving_->check();
    if (!relaying_) return;
    relaying_->check();
    update_relay();
  }

  void set_conditions(const netcore::LinkConditions& link) override {
    const std::scoped_lock lock{relay_mutex_};
    if (relay_) relay_->set_conditions(link);
  }

  [[nodiscard]] std::string description() const override { return description_; }

 private:
  // A look-up cannot be cancelled, so its thread is left to end by itself.
  void look_up(const std::string& address) {
    std::packaged_task<netcore::Address()> task{[address] { return netcore::resolve(address); }};
    lookup_ = task.get_future();
    std::thread{std::move(task)}.detach();
    description_ = address;
  }

  void serve(const Plan& plan) {
    server_.emplace(plan, nullptr);
    serving_.emplace([this] {
      server_->wait(10ms);
      server_->update(netcore::now());
    });
    description_ = "A server on this machine";
    if (plan.server != Plan::Server::lan) return;
    description_ = "Hosting on port " + std::to_string(server_->address().port);
    std::cout << "listening on " << netcore::to_string(server_->listening_address()) << std::endl;
  }

  void update_relay() {
    const std::scoped_lock lock{relay_mutex_};
    relay_->update(netcore::now());
  }

  std::string description_;
  std::future<netcore::Address> lookup_;
  std::optional<LocalServer> server_;
  std::optional<Worker> serving_;
  std::mutex relay_mutex_;
  std::optional<netcore::LinkSimulator> relay_;
  std::optional<Worker> relaying_;
};

}  // namespace

std::unique_ptr<Route> Route::open(const Plan& plan) {
  if (plan.server == Plan::Server::in_memory) return std::make_unique<MemoryRoute>(plan);
  return std::make_unique<SocketRoute>(plan);
}

}  // namespace walk
