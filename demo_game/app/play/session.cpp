#include "app/play/session.hpp"

#include <stdexcept>
#include <thread>

namespace walk {
namespace {

using namespace std::chrono_literals;
using netcore::Status;

// Few enough that a rejoin's history can be watched as it replays.
constexpr int frames_per_update = 8;
// A long history gets more updates in each picture, so that it takes about as many pictures as this.
constexpr std::int64_t pictures_per_history = 120;

}  // namespace

Session::Session(Plan plan) : plan_{std::move(plan)}, route_{Route::open(plan_)} {}

Session::~Session() {
  if (!client_ || client_->status() == Status::ended) return;
  route_->set_conditions({});
  client_->leave();
  client_->disconnect();
  try {
    for (const netcore::Time limit = netcore::now() + 500ms; client_->closing() && netcore::now() < limit;) {
      exchange(netcore::now());
      std::this_thread::sleep_for(1ms);
    }
  } catch (const std::exception&) {
    // The route has failed, and `update` has said so. The server frees the seats when they expire.
  }
}

netcore::JoinOptions Session::join_options(const std::string& room) const {
  return {.room = room,
          .names = plan_.names,
          .room_password = plan_.room_password,
          .settings = netcore::to_bytes(plan_.settings)};
}

netcore::ClientOptions Session::client_options() const {
  return {.mode = plan_.mode,
          .join = plan_.room ? std::optional{join_options(*plan_.room)} : std::nullopt,
          .password = plan_.password,
          .encrypt = plan_.encrypt || plan_.server != Plan::Server::remote,
          .catch_up_frames = frames_per_update,
          .replay_file = plan_.replay_file};
}

void Session::update(netcore::Time now) {
  if (!client_) client_ = route_->connect(client_options());
  if (!client_) return;

  exchange(now);
  const netcore::ClientStats& stats = client_->stats();
  for (std::int64_t extra = stats.server_tick.value / (frames_per_update * pictures_per_history);
       extra > 0 && stats.frame.phase == netcore::FeedPhase::catching_up; --extra) {
    client_->update(now);
  }

  const Status status = client_->status();
  if (!has_joined_ && (status == Status::loading || status == Status::playing)) {
    has_joined_ = true;
    plan_.room = client_->room().name;  // so that the plan leads here again
  }
  const bool out_of_game = status == Status::in_lobby && client_->why_out() && plan_.room;
  if (status == Status::ended || out_of_game) throw std::runtime_error{refusal()};
}

void Session::exchange(netcore::Time now) {
  route_->update(now);
  client_->update(now);
  route_->update(now);
}

void Session::join(const std::string& room, const std::string& password, netcore::JoinOptions::Open open) {
  plan_.room_password = password;
  netcore::JoinOptions options = join_options(room);
  options.open = open;
  client_->join(std::move(options));
}

std::string Session::refusal() const {
  if (!client_ || !client_->why_out()) return "";
  const netcore::notice::Out& out = *client_->why_out();
  // The client's own text would name the relay's address, which the player has never seen.
  if (out.reason == netcore::Reason::no_answer) return "no answer from " + route_->description();
  if (out.reason == netcore::Reason::link_lost) return "the link to the server was lost";
  return out.text;
}

}  // namespace walk
