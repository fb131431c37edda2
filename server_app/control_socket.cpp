#include "server_app/control_socket.hpp"

#include <httplib.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

#include "cli/platform/platform.hpp"
#include "cli/program.hpp"

namespace netcore::server_app {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ControlRequest, command, words, to, json, cancel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ControlReply, status, text)

namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_socket_path = 103;  // on macOS; Linux takes a few more
constexpr int unused_port = 80;

std::string dumped(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void check_socket_path(const std::string& path) {
  if (!cli::platform::has_socket_files) throw std::runtime_error{"ctl needs socket files, which this system lacks"};
  if (path.size() > longest_socket_path) {
    throw std::runtime_error{"the path of a socket has at most 103 bytes, which " + path + " passes: give --control"};
  }
}

httplib::Result post_to(const std::string& path, const std::string& body, std::chrono::seconds patience) {
  httplib::Client http{path, unused_port};
  http.set_address_family(AF_UNIX);
  http.set_read_timeout(patience);
  return http.Post("/ctl", {{"Host", "localhost"}}, body, "application/json");
}

}  // namespace

std::string default_control_path(const std::string& data_dir) { return (fs::path{data_dir} / "control").string(); }

ControlReply ask_server(const std::string& path, const ControlRequest& request) {
  check_socket_path(path);
  const httplib::Result result = post_to(path, dumped(request), std::chrono::hours{1});
  if (!result) throw std::runtime_error{"no server answers at " + path + ": is it running, and as this user?"};
  if (result->status != 200)
    throw std::runtime_error{"the server cannot read this command: it is too long, or too new"};
  return nlohmann::json::parse(result->body).get<ControlReply>();
}

ControlSocket::ControlSocket(std::string path) : path_{std::move(path)}, http_{std::make_unique<httplib::Server>()} {
  check_socket_path(path_);
  if (fs::exists(fs::symlink_status(path_))) {
    if (!fs::is_socket(path_)) throw std::runtime_error{path_ + " is in the way of the control socket"};
    const httplib::Result answer = post_to(path_, "", std::chrono::seconds{1});
    if (answer.error() != httplib::Error::Connection) throw std::runtime_error{"another server listens at " + path_};
    fs::remove(path_);
  }

  http_->set_address_family(AF_UNIX).set_keep_alive_max_count(1).set_payload_max_length(1 << 16);
  http_->new_task_queue = [] { return new httplib::ThreadPool{4}; };
  http_->Post("/ctl", [this](const httplib::Request& request, httplib::Response& response) {
    response.set_content(dumped(await(nlohmann::json::parse(request.body).get<ControlRequest>())), "application/json");
  });
  bool is_bound = false;
  cli::platform::with_private_files([&] { is_bound = http_->bind_to_port(path_, unused_port); });
  if (!is_bound) throw std::runtime_error{"cannot make the control socket " + path_};
  listening_ = std::async(std::launch::async, [this] { http_->listen_after_bind(); });
}

ControlSocket::~ControlSocket() {
  {
    const std::scoped_lock lock{mutex_};
    closing_ = true;
    calls_.clear();
  }
  // A stop that comes before the thread has begun to listen is lost.
  do {
    http_->stop();
  } while (listening_.wait_for(std::chrono::milliseconds{10}) == std::future_status::timeout);
  std::error_code gone;
  fs::remove(path_, gone);
}

ControlReply ControlSocket::await(ControlRequest request) {
  std::future<ControlReply> reply;
  {
    Call call{std::move(request)};
    reply = call.reply.get_future();
    const std::scoped_lock lock{mutex_};
    if (!closing_) calls_.push_back(std::move(call));
  }
  try {
    return reply.get();
  } catch (const std::future_error&) {
    return {cli::exit_failure, "the server stopped first"};
  }
}

std::optional<ControlSocket::Call> ControlSocket::poll() {
  const std::scoped_lock lock{mutex_};
  if (calls_.empty()) return std::nullopt;
  std::optional<Call> call{std::move(calls_.front())};
  calls_.pop_front();
  return call;
}

}  // namespace netcore::server_app
