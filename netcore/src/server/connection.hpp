#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/refusal.hpp"
#include "server/reporter.hpp"
#include "server/send_budget.hpp"
#include "wire/bulk.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// The connections that the server's loop must come back to.
struct PendingLinks {
  std::vector<LinkId> ended;    // to destroy once nothing is using them
  std::vector<LinkId> pumping;  // they may have bulk data to send
};

// Sends to one client.
class Connection {
 public:
  using BulkSource = std::function<std::optional<BulkMessage>()>;

  Connection(Transport& transport, LinkId link, const Limits& limits, PendingLinks& pending, Reporter& reporter,
             Time now)
      : transport_{&transport},
        link_{link},
        send_queue_{limits.send_queue},
        pending_{&pending},
        reporter_{&reporter},
        budget_{limits, now} {}

  [[nodiscard]] LinkId link() const { return link_; }
  [[nodiscard]] Address address() const { return transport_->remote_address(link_); }
  [[nodiscard]] bool has_ended() const { return ended_; }
  [[nodiscard]] std::size_t backlog() const { return transport_->backlog(link_); }
  [[nodiscard]] bool is_clogged() const { return backlog() > send_queue_; }
  [[nodiscard]] SendBudget& budget() { return budget_; }
  void set_reliable_live(bool reliable) { reliable_live_ = reliable; }

  void send(const ServerMessage& message);
  void send_live(ByteView packet);
  // It leaves with the next `pump`, and so not in one datagram with what was sent before.
  void send_live_apart(ByteView packet);
  // It goes before the feeds' bulk data. Of two of one kind, only the newer is sent.
  void send_bulk(BulkMessage message);
  void ask_to_pump();
  // Hands the transport as much bulk data as the budget allows, and asks again if some is left. The feeds make theirs
  // only when it can leave, so a client that asks again and again queues nothing.
  void pump(Time now, const BulkSource& feeds);

  // Tells the client why its request to join failed, or why it is out of its room. The link stays.
  void turn_away(Visit visit, const Refusal& refusal);
  // These close the link: after telling the client why, after telling it where or when to come back, or without a word.
  void end(const Refusal& refusal);
  void end_for_restart(const std::string& why);
  void end_with(const ServerMessage& last);
  void drop();

  // Only for the log and the metrics.
  void report(const Refusal& refusal);

 private:
  void enlist();
  std::optional<BulkMessage> next_bulk(const BulkSource& feeds);

  Transport* transport_;
  LinkId link_;
  std::size_t send_queue_;
  PendingLinks* pending_;
  Reporter* reporter_;
  SendBudget budget_;
  bool reliable_live_ = false;
  bool ended_ = false;
  bool pumping_ = false;
  bool may_have_bulk_ = false;
  std::vector<Bytes> live_apart_;
  std::vector<BulkMessage> bulk_;
  BulkCutter cutter_;
};

}  // namespace netcore::detail
