#include "app/play/session.hpp"

#include <stdexcept>

#include "app/platform/host.hpp"
#include "cli/password.hpp"
#include "netcore/rendezvous.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;
using netcore::Status;

// Few enough that a rejoin's history can be watched as it replays.
constexpr int frames_per_update = 8;
// A long history gets more updates in each picture, so that it takes about as many pictures as this.
constexpr std::int64_t pictures_per_history = 120;

bool is_seated(Status status) { return status == Status::loading || status == Status::playing; }

// What was typed in the menu, in the form that a server's program gives its own password.
std::string password_to_send(const std::string& typed) {
  return typed.empty() ? typed : netcore::cli::normalized_password(typed);
}

Plan normalized(Plan plan) {
  plan.password = password_to_send(plan.password);
  if (!plan.code.empty()) plan.code = netcore::parse_join_code(plan.code);
  return plan;
}

}  // namespace

Session::Session(Plan plan) : plan_{normalized(std::move(plan))}, route_{Route::open(plan_)} {}

Session::~Session() {
  if (!client_ || client_->status() == Status::ended) return;
  route_->set_conditions({});
  if (!keeps_seats_) {
    // A server that cannot hear the goodbye goes on holding the seats.
    if (plan_.seats && is_seated(client_->status())) plan_.seats->save({});
    client_->leave();
  }
  client_->disconnect();
  try {
    for (const netcore::Time limit = netcore::now() + 500ms; client_->closing() && netcore::now() < limit;) {
      exchange(netcore::now());
      if (in_browser) break;  // No answer could arrive meanwhile.
      sleep_until(netcore::now() + 1ms);
    }
  } catch (const std::exception&) {
    // The route has failed, and `update` has said so. The server frees the seats when they expire.
  }
}

netcore::JoinOptions Session::join_options(const std::string& room) const {
  return {.room = room,
          .names = plan_.names,
          .tokens = plan_.seats ? plan_.seats->tokens() : std::vector<std::string>{},
          .room_password = password_to_send(plan_.room_password),
          .settings = netcore::to_bytes(Walk::Settings{})};  // for a relay room
}

netcore::ClientOptions Session::client_options() const {
  return {.address = plan_.address,
          .mode = plan_.mode,
          .join = plan_.room ? std::optional{join_options(*plan_.room)} : std::nullopt,
          .password = plan_.password,
          .encrypt = plan_.encrypt || plan_.server != Plan::Server::remote,
          .server_key = plan_.server_key,
          .catch_up_frames = frames_per_update,
          .replay_file = plan_.replay_file,
          .rendezvous = plan_.rendezvous,
          .code = plan_.code};
}

void Session::recall_seats(const std::string& room) {
  plan_.seats.reset();  // first, so that its file is free to take again
  if (!plan_.is_shared() || plan_.names.empty()) return;
  const std::string server = plan_.code.empty() ? to_string(*route_->server()) : plan_.code;
  plan_.seats = std::make_shared<SavedSeats>(plan_.seats_folder, SeatOwner{server, room, plan_.names});
}

void Session::connect() {
  if (plan_.room && !plan_.seats) recall_seats(*plan_.room);
  client_ = route_->connect(client_options());
}

void Session::update(netcore::Time now) {
  if (!client_ && route_->server()) connect();
  if (!client_) return;

  exchange(now);
  const netcore::ClientStats& stats = client_->stats();
  for (std::int64_t extra = stats.server_tick.value / (frames_per_update * pictures_per_history);
       extra > 0 && stats.frame.phase == netcore::FeedPhase::catching_up; --extra) {
    client_->update(now);
  }

  route_->follow(*client_, now);
  const Status status = client_->status();
  if (plan_.seats && is_seated(status)) plan_.seats->save(client_->tokens(), client_->room().migrates);
  if (!has_joined_ && is_seated(status)) {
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
  recall_seats(room);
  netcore::JoinOptions options = join_options(room);
  options.open = open;
  client_->join(std::move(options));
}

std::string Session::refusal() const { return client_ && client_->why_out() ? client_->why_out()->text : ""; }

}  // namespace walk
