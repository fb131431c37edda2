#include "app/play/route.hpp"

#include <iostream>

#include "app/play/lab_socket.hpp"
#include "app/play/server_thread.hpp"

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

class SocketRoute final : public Route {
 public:
  explicit SocketRoute(Plan plan)
      : plan_{std::move(plan)},
        socket_{std::make_shared<LabSocket>(netcore::resolve(plan_.is_shared() ? "::" : "127.0.0.1", 0))} {
    plan_.seats.reset();  // It would keep their file locked.
    if (plan_.server != Plan::Server::remote) {
      serve();
    } else if (plan_.code.empty()) {
      description_ = netcore::parse_invite(plan_.address).address;
      look_up(description_);
    } else {
      description_ = "Code " + plan_.code;
      look_up(plan_.rendezvous);
    }
  }

  [[nodiscard]] std::optional<netcore::Address> server() const override {
    if (!lookup_.valid()) return server_->address();
    return lookup_.wait_for(0s) == std::future_status::ready ? std::optional{lookup_.get().front()} : std::nullopt;
  }

  netcore::Client<Walk> connect(netcore::ClientOptions options) override {
    // A name with several addresses is left to the client, which tries them all.
    if (!lookup_.valid()) {
      options.address = to_string(server_->address());
    } else if (plan_.code.empty() && lookup_.get().size() == 1) {
      options.address = to_string(netcore::Invite{to_string(*server()), netcore::parse_invite(options.address).key});
    }
    options.socket = socket_;
    return netcore::Client<Walk>{std::move(options)};
  }

  void update(netcore::Time /*now*/) override {
    if (server_) server_->check();
  }

  void follow(const netcore::AnyClient& client, netcore::Time now) override {
    if (in_browser || client.status() != netcore::Status::playing || !client.room().migrates) return;
    if (client.players().empty() || now < next_offer_) return;
    next_offer_ = now + 500ms;
    const netcore::ClientOptions rejoin = client.rejoin_options();
    if (rejoin.code.empty()) description_ = rejoin.address;
    if (!server_) open_spare(rejoin);
    server_->set_own_players(client.players());
    server_->post([rejoin](LocalServer& server) { server.stand_by(rejoin); });
  }

  void remove_guest(PlayerId player) override {
    if (server_) server_->post([player](LocalServer& server) { server.remove(player); });
  }

  void give(const Order& order) override {
    if (server_) server_->post([order](LocalServer& server) { server.give(order); });
  }

  void set_conditions(const netcore::LinkConditions& link) override { socket_->set_conditions(link); }
  [[nodiscard]] std::optional<Hosting> hosting() const override { return server_ ? server_->hosting() : std::nullopt; }

  [[nodiscard]] std::string description() const override {
    const std::optional<Hosting> here = hosting();
    if (!here) return description_;
    return here->code.empty() ? "Hosting at " + here->invite.address : "Hosting with code " + here->code;
  }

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
  }

  void serve() {
    server_.emplace(plan_);
    description_ = plan_.is_shared() ? "A game on this machine" : "A server on this machine";
    if (!plan_.is_shared()) return;
    std::cout << "listening on " + to_string(server_->listening_address()) + "\ninvite " +
                     to_string(server_->invite()) + '\n'
              << std::flush;
  }

  // It asks for the passwords that let this machine in.
  void open_spare(const netcore::ClientOptions& rejoin) {
    Plan spare = plan_;
    spare.password = rejoin.password;
    spare.room_password = rejoin.join->room_password;
    spare.rendezvous = rejoin.code.empty() ? "" : plan_.rendezvous;
    server_.emplace(spare);
  }

  Plan plan_;
  std::string description_;
  std::shared_future<std::vector<netcore::Address>> lookup_;  // not valid for a built-in server
  std::optional<ServerThread> server_;
  netcore::Time next_offer_;
  std::shared_ptr<LabSocket> socket_;
};

}  // namespace

std::unique_ptr<Route> Route::open(const Plan& plan) {
  if (plan.server == Plan::Server::in_memory) return std::make_unique<MemoryRoute>(plan);
  return std::make_unique<SocketRoute>(plan);
}

}  // namespace walk
