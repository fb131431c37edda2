#include "server_app/metrics.hpp"

#include <httplib.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>
#include <stdexcept>
#include <vector>

#include "cli/platform/platform.hpp"

namespace netcore::server_app {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricFamily;
using prometheus::MetricType;

constexpr std::string_view prefix = "netcore_";

MetricFamily family(std::string_view name, std::string_view help, MetricType type) {
  return {.name = std::string{prefix}.append(name), .help = std::string{help}, .type = type};
}

template <class Count>
MetricFamily gauge(std::string_view name, std::string_view help, Count value) {
  MetricFamily result = family(name, help, MetricType::Gauge);
  result.metric.emplace_back().gauge.value = static_cast<double>(value);
  return result;
}

MetricFamily counter(std::string_view name, std::string_view help, std::uint64_t value) {
  MetricFamily result = family(name, help, MetricType::Counter);
  result.metric.emplace_back().counter.value = static_cast<double>(value);
  return result;
}

// Labels only ever hold the program's own words: a name that a client chose would let it add series without end.
using Counts = std::vector<std::pair<std::string_view, std::uint64_t>>;

MetricFamily counters(std::string_view name, std::string_view help, const std::string& label, const Counts& counts) {
  MetricFamily result = family(name, help, MetricType::Counter);
  for (const auto& [word, count] : counts) {
    ClientMetric& metric = result.metric.emplace_back();
    metric.label.push_back({label, std::string{word}});
    metric.counter.value = static_cast<double>(count);
  }
  return result;
}

MetricFamily histogram(std::string_view name, std::string_view help, const Histogram& durations) {
  constexpr auto& bounds = Histogram::bounds_in_seconds;
  MetricFamily result = family(name, help, MetricType::Histogram);
  ClientMetric::Histogram& out = result.metric.emplace_back().histogram;
  out.sample_sum = std::chrono::duration<double>{durations.sum}.count();
  for (std::size_t i = 0; i < durations.counts.size(); ++i) {
    out.sample_count += durations.counts[i];
    out.bucket.push_back({out.sample_count, i < bounds.size() ? bounds[i] : std::numeric_limits<double>::infinity()});
  }
  return result;
}

// The usual reasons are there from the start, as a rate over a series that appears at 1 misses that first refusal.
Counts refusals_in(const ServerStats& stats) {
  using enum Reason;
  auto refusals = stats.refusals;
  for (const auto reason : {version_mismatch, wrong_password, server_full, room_full, not_joinable, room_closed,
                            no_such_room, room_exists, mode_forbidden, untrusted, bad_request, over_limit}) {
    refusals.try_emplace(reason, 0);
  }
  Counts counts;
  for (const auto& [reason, count] : refusals) counts.emplace_back(name_of(reason), count);
  return counts;
}

std::vector<MetricFamily> families_of(const ServerStats& stats) {
  const Traffic& traffic = stats.traffic;
  return {
      gauge("connections", "Clients that are connected.", stats.connections),
      gauge("players", "Seats whose player is connected.", stats.players),
      gauge("seats", "Seats that are taken, or wait for their player.", stats.seats),
      gauge("spectators", "Clients that watch a room.", stats.spectators),
      gauge("rooms", "Rooms that are open.", stats.rooms),
      gauge("frame_log_bytes", "Memory in all rooms' frame logs.", stats.log_bytes),
      gauge("buffered_items", "Inputs, commands, snapshots and events held for clients.", stats.buffered),
      gauge("journals_failing", "Rooms that a crash would lose now, as their journal cannot be written.",
            stats.journals_failing),
      counter("journal_failures_total", "Writes and syncs of journals that failed.", stats.journal_failures),
      counter("ticks_total", "Ticks of all rooms.", stats.ticks),
      counter("late_ticks_total", "Ticks that began more than half a tick late.", stats.late_ticks),
      histogram("tick_duration_seconds", "Time taken by one tick of one room.", stats.tick_times),
      histogram("round_trip_seconds", "Round trips, as each client reports them once a second.", stats.round_trips),
      counters("feed_bytes_total", "Bytes that each feed sent, without headers.", "feed",
               {{"frame", stats.frame_bytes}, {"state", stats.state_bytes}}),
      counters("network_bytes_total", "Bytes on the wire, with IP and UDP headers.", "direction",
               {{"sent", traffic.bytes_sent}, {"received", traffic.bytes_received}}),
      counters("datagrams_total", "UDP datagrams.", "direction",
               {{"sent", traffic.datagrams_sent}, {"received", traffic.datagrams_received}}),
      counter("rejected_packets_total", "Packets that were oversized, altered, replayed or too many.",
              traffic.rejected),
      counter("malformed_messages_total", "Messages that could not be read.", stats.malformed),
      counter("refused_inputs_total", "Inputs that failed the server's checks.", stats.inputs_refused),
      counter("desyncs_total", "Times that a client's world differed.", stats.desyncs),
      counters("refusals_total", "Requests that were refused.", "reason", refusals_in(stats)),
  };
}

// With no port and no brackets.
std::string host_of(const Address& address) {
  const std::string text = to_string(address);
  return address.ipv6 ? text.substr(1, text.rfind(']') - 1) : text.substr(0, text.rfind(':'));
}

}  // namespace

// Not by prometheus-cpp's own web server, which Debian builds without IPv6.
Metrics::Metrics(const std::string& bind, std::uint16_t port)
    : address_{resolve(bind)}, http_{std::make_unique<httplib::Server>()} {
  http_->new_task_queue = [] { return new httplib::ThreadPool{2}; };
  http_->set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(1).set_payload_max_length(0);
  // The default would let two servers share the port.
  http_->set_socket_options([](auto socket) { cli::platform::keep_port_to_self(static_cast<std::intptr_t>(socket)); });
  http_->Get("/metrics", [this](const httplib::Request& /*request*/, httplib::Response& response) {
    response.set_content(page(), "text/plain; version=0.0.4; charset=utf-8");
  });

  address_.port = port;
  const std::string host = host_of(address_);
  const int bound = port == 0 ? http_->bind_to_any_port(host) : http_->bind_to_port(host, port) ? port : -1;
  if (bound < 0) {
    throw std::runtime_error{"cannot serve metrics on " + to_string(address_) +
                             ": the port is in use, or the address is not this user's to take"};
  }
  address_.port = static_cast<std::uint16_t>(bound);
  listening_ = std::async(std::launch::async, [this] { http_->listen_after_bind(); });
}

Metrics::~Metrics() {
  // A stop that comes before the thread has begun to listen would be lost.
  while (!http_->is_running() && listening_.wait_for(std::chrono::milliseconds{1}) == std::future_status::timeout)
    continue;
  http_->stop();
}

void Metrics::publish(const ServerStats& stats) {
  const std::scoped_lock lock{mutex_};
  published_ = stats;
}

std::string Metrics::page() const {
  std::unique_lock lock{mutex_};
  const ServerStats stats = published_;
  lock.unlock();
  return prometheus::TextSerializer{}.Serialize(families_of(stats));
}

}  // namespace netcore::server_app
