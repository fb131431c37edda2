#include "app/play/server_thread.hpp"

namespace walk {

ServerThread::ServerThread(const Plan& plan) : server_{plan, nullptr} {
  worker_.emplace([this] { step(); });
}

ServerThread::~ServerThread() {
  worker_.reset();
  server_.stop();
}

void ServerThread::post(Job job) {
  const std::scoped_lock lock{mutex_};
  jobs_.push_back(std::move(job));
}

void ServerThread::set_own_players(std::span<const PlayerId> players) {
  const std::scoped_lock lock{mutex_};
  own_.assign(players.begin(), players.end());
}

std::optional<Hosting> ServerThread::hosting() const {
  const std::scoped_lock lock{mutex_};
  return hosting_;
}

void ServerThread::step() {
  using namespace std::chrono_literals;
  server_.wait(10ms);
  const netcore::Time now = netcore::now();
  server_.update(now);

  const std::scoped_lock lock{mutex_};
  for (const Job& job : std::exchange(jobs_, {})) job(server_);
  if (now < next_report_) return;
  next_report_ = now + 50ms;
  hosting_ = server_.hosting(own_);
}

}  // namespace walk
