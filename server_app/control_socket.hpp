// The way from `ctl` to its server: HTTP on a socket file that only the server's user can open.
#pragma once

#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace httplib {
class Server;
}

namespace netcore::server_app {

struct ControlRequest {
  std::string command;
  std::vector<std::string> words;
  std::string to;
  bool json = false;
  bool cancel = false;
};

struct ControlReply {
  int status = 0;  ///< For `ctl` to exit with.
  std::string text;
};

/// The socket of a server with this data folder and no `--control`.
std::string default_control_path(const std::string& data_dir);

/// Blocks until the server has answered. Throws std::runtime_error if it cannot be reached.
ControlReply ask_server(const std::string& path, const ControlRequest& request);

/// Its threads never touch the Server: they queue each request for the loop that ticks.
class ControlSocket {
 public:
  struct Call {
    ControlRequest request;
    std::promise<ControlReply> reply;  ///< One that is dropped tells `ctl` that the server has stopped.
  };

  /// Takes the place of a socket that a crash has left. Throws std::runtime_error.
  explicit ControlSocket(std::string path);
  ~ControlSocket();

  std::optional<Call> poll();

 private:
  ControlReply await(ControlRequest request);

  std::string path_;
  std::mutex mutex_;
  std::deque<Call> calls_;
  bool closing_ = false;
  std::unique_ptr<httplib::Server> http_;
  std::future<void> listening_;
};

}  // namespace netcore::server_app
