#include "server_app/probes.hpp"

#include <httplib.h>

#include <nlohmann/json.hpp>

namespace server_app {

JsonValues parse_json(const std::string& text) {
  JsonValues values;
  const nlohmann::json flat = nlohmann::json::parse(text).flatten();
  for (const auto& item : flat.items()) {
    values[item.key()] = item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
  }
  return values;
}

std::string announced(test_support::Process& server, const std::string& field) {
  const std::string opening = ' ' + field + "=\"";
  const std::string line = server.wait_for_error(opening);
  const std::size_t start = line.find(opening) + opening.size();
  return line.substr(start, line.find('"', start) - start);
}

std::string scrape(test_support::Process& server) {
  const std::string url = announced(server, "metrics");
  httplib::Client http{url.substr(0, url.rfind('/'))};
  http.set_read_timeout(test_support::patience);
  const httplib::Result page = http.Get("/metrics");
  if (!page || page->status != 200) throw std::runtime_error{"cannot get " + url};
  return page->body;
}

double metric(test_support::Process& server, const std::string& series) {
  for (const std::string& line : test_support::lines_of(scrape(server))) {
    if (line.starts_with(series + ' ')) return std::stod(line.substr(series.size()));
  }
  throw std::runtime_error{"there is no series " + series};
}

bool run_until(WalkClient& client, const std::function<bool()>& condition) {
  return test_support::eventually([&] {
    client.update(netcore::now());
    return condition();
  });
}

WalkClient join(const test_support::RunningServer& server, netcore::ClientOptions options) {
  options.address = server.address();
  options.connect_timeout = test_support::patience;
  WalkClient client{std::move(options)};
  if (!run_until(client, [&] { return client.status() == netcore::Status::playing || client.why_out(); })) {
    throw std::runtime_error{"the server neither admitted nor refused a client:\n" + server.errors()};
  }
  return client;
}

class MockSidecar::Service {
 public:
  Service() : port_{http_.bind_to_any_port("127.0.0.1")} {
    const auto handler = [this](const httplib::Request& request, httplib::Response& response) {
      std::unique_lock lock{mutex_};
      ++record_.calls[request.path];
      changed_.wait(lock, [this] { return record_.mood != Mood::silent; });
      response.status = record_.mood == Mood::unavailable ? 503 : answer(request, response);
      if (response.status == 400) ++record_.bad_requests;
    };
    http_.Get(".*", handler).Post(".*", handler).Patch(".*", handler);
    thread_ = std::thread{[this] { http_.listen_after_bind(); }};
    test_support::eventually([this] { return http_.is_running(); });
  }

  ~Service() {
    change([](Record& record) { record.mood = Mood::unavailable; });
    http_.stop();
    thread_.join();
  }

  [[nodiscard]] int port() const { return port_; }

  void change(const std::function<void(Record&)>& how) {
    const std::scoped_lock lock{mutex_};
    how(record_);
    changed_.notify_all();
  }

 private:
  int answer(const httplib::Request& request, httplib::Response& response) {
    const std::map<std::string, std::string> state_after{
        {"/ready", "Ready"}, {"/allocate", "Allocated"}, {"/shutdown", "Shutdown"}, {"/health", record_.state}};
    const std::string counters = "/v1beta1/counters/";
    const auto body = nlohmann::json::parse(request.body, nullptr, false);
    response.set_content("{}", "application/json");

    if (request.method == "GET" && request.path == "/gameserver") {
      nlohmann::json reply{{"object_meta", {{"name", "local"}}}, {"status", {{"state", record_.state}}}};
      if (!record_.drain_to.empty()) reply["object_meta"]["annotations"]["netcore/drain-to"] = record_.drain_to;
      response.body = reply.dump();
      return 200;
    }
    if (request.method == "GET" && request.path.starts_with(counters)) {
      const auto counter = record_.counters.find(request.path.substr(counters.size()));
      if (counter == record_.counters.end()) return 404;
      response.body = nlohmann::json{{"count", std::to_string(counter->second.first)}}.dump();
      return 200;
    }
    if (!body.is_object()) return 400;
    if (request.method == "POST" && state_after.contains(request.path)) {
      record_.state = state_after.at(request.path);
      return 200;
    }
    if (request.method == "PATCH" && request.path.starts_with(counters)) {
      return set_counter(request.path.substr(counters.size()), body);
    }
    return 400;
  }

  int set_counter(const std::string& name, nlohmann::json body) {
    if (!record_.counters.contains(name)) return 404;
    if (!body["count"].is_string() || !body["capacity"].is_string()) return 400;
    const int count = std::stoi(body["count"].get<std::string>());
    const int capacity = std::stoi(body["capacity"].get<std::string>());
    if (count < 0 || count > capacity) return 400;
    record_.counters[name] = {count, capacity};
    return 200;
  }

  httplib::Server http_;
  int port_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Record record_;
  std::thread thread_;
};

MockSidecar::MockSidecar() : service_{std::make_unique<Service>()} {}
MockSidecar::~MockSidecar() = default;

test_support::Environment MockSidecar::environment() const {
  return {{"AGONES_SDK_HTTP_PORT", std::to_string(service_->port())}};
}

MockSidecar::Record MockSidecar::record() const {
  Record copy;
  service_->change([&copy](const Record& record) { copy = record; });
  return copy;
}

void MockSidecar::change(const std::function<void(Record&)>& how) { service_->change(how); }

}  // namespace server_app
