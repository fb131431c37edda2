// How the tests look at a running server from outside. HTTP and JSON are slow to compile, so they are all in here.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "netcore/client.hpp"
#include "rules/walk.hpp"
#include "support/programs.hpp"

namespace server_app {

/// Each value as text, by its JSON pointer: "/walkers/3/0".
using JsonValues = std::map<std::string, std::string>;
/// Throws if the text is not JSON.
JsonValues parse_json(const std::string& text);

/// A field of the "started" line of a log in text.
std::string announced(test_support::Process& server, const std::string& field);
/// The page at /metrics of a server that has --metrics-port.
std::string scrape(test_support::Process& server);
/// One series of that page, with its labels. Throws if there is none.
double metric(test_support::Process& server, const std::string& series);

using WalkClient = netcore::Client<walk::Walk>;

/// Keeps a client running until a condition holds, and returns whether it did.
bool run_until(WalkClient& client, const std::function<bool()>& condition);
/// A client that is playing, or has been refused.
WalkClient join(const test_support::RunningServer& server, netcore::ClientOptions options = {});

/// The Agones sidecar's REST interface, as its documentation gives it, on a free port of loopback.
class MockSidecar {
 public:
  enum class Mood : std::uint8_t { helpful, unavailable, silent };

  struct Record {
    std::string state = "Scheduled";
    std::map<std::string, int> calls;  ///< By path, also those that were not answered.
    std::map<std::string, std::pair<int, int>> counters{{"players", {}}, {"rooms", {}}};  ///< Count and capacity.
    std::string drain_to;                                                                 ///< The annotation.
    int bad_requests = 0;
    Mood mood = Mood::helpful;
  };

  MockSidecar();
  ~MockSidecar();

  /// What leads a server here.
  [[nodiscard]] test_support::Environment environment() const;
  [[nodiscard]] Record record() const;
  void change(const std::function<void(Record&)>& how);

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace server_app
