#include "app/play/route.hpp"

#include <iostream>

#include "app/play/lab_socket.hpp"
#include "app/play/local_server.hpp"
#include "app/play/worker.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;

class MemoryRoute final : public Route {
 public:
  explicit MemoryRoute(const Plan& plan) : server_{plan, &network_} {}

  [[nodiscard]] std::optional<netcore::Address> server() const override { return server_.address(); }

  netcore::Client<Walk> connect(netcore::ClientOptions options) override {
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

// A built-in server has a thread, or each picture's drawing would add to the latency that is shown.
class SocketRoute final : public Route {
 public:
  explicit SocketRoute(const Plan& plan) {
    if (plan.server == Plan::Server::remote) {
      look_up(netcore::parse_invite(plan.address).address);
    } else {
      serve(plan);
    }
  }

  ~SocketRoute() override {
    serving_.reset();
    if (server_) server_->stop();
  }

  [[nodiscard]] std::optional<netcore::Address> server() const override {
    if (server_) return server_->address();
    return lookup_.wait_for(0s) == std::future_status::ready ? std::optional{lookup_.get().front()} : std::nullopt;
  }

  netcore::Client<Walk> connect(netcore::ClientOptions options) override {
    // A name with several addresses is left to the client, which tries them all.
    if (server_) {
      options.address = to_string(server_->address());
    } else if (lookup_.get().size() == 1) {
      options.address = to_string(netcore::Invite{to_string(*server()), netcore::parse_invite(options.address).key});
    }
    options.socket = socket_;
    return netcore::Client<Walk>{std::move(options)};
  }

  void update(netcore::Time /*now*/) override {
    if (serving_) serving_->check();
  }

  void set_conditions(const netcore::LinkConditions& link) override { socket_->set_conditions(link); }
  [[nodiscard]] std::string description() const override { return description_; }
  [[nodiscard]] std::string invite() const override { return invite_; }

 private:
  // A look-up cannot be cancelled, so its thread is left to end by itself.
  void look_up(const std::string& address) {
    std::packaged_task<std::vector<netcore::Address>()> task{[address] { return netcore::resolve_all(address); }};
    lookup_ = task.get_future();
    if constexpr (in_browser) {
      task();  // The browser does the look-up, later.
    } else {
      std::thread{std::move(task)}.detach();
    }
    description_ = address;
  }

  void serve(const Plan& plan) {
    server_.emplace(plan, nullptr);
    description_ = "A server on this machine";
    if (plan.server == Plan::Server::lan) {
      description_ = "Hosting at " + server_->invite().address;
      invite_ = to_string(server_->invite());
      std::cout << "listening on " << to_string(server_->listening_address()) << "\ninvite " << invite_ << std::endl;
    }
    serving_.emplace([this] {
      server_->wait(10ms);
      server_->update(netcore::now());
    });
  }

  std::string description_;
  std::string invite_;
  std::shared_future<std::vector<netcore::Address>> lookup_;
  std::optional<LocalServer> server_;
  std::optional<Worker> serving_;
  std::shared_ptr<LabSocket> socket_ = std::make_shared<LabSocket>();
};

}  // namespace

std::unique_ptr<Route> Route::open(const Plan& plan) {
  if (plan.server == Plan::Server::in_memory) return std::make_unique<MemoryRoute>(plan);
  return std::make_unique<SocketRoute>(plan);
}

}  // namespace walk
