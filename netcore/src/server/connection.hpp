#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/context.hpp"
#include "transport/rate_limit.hpp"
#include "wire/bulk.hpp"

namespace netcore::detail {

class Member;

// One client's link: what it has said about itself, how much it may still ask, and how it is sent things.
class Connection {
 public:
  enum class Allowance : std::uint8_t { packets, commands, requests };

  struct Review {
    msg::Join join;
    Time deadline;
  };

  Connection(Context& context, LinkId link)
      : heard_at{context.now}, in_room_at{context.now}, context_{&context}, link_{link} {}

  [[nodiscard]] LinkId link() const { return link_; }
  [[nodiscard]] Address address() const { return context_->transport->remote_address(link_); }
  [[nodiscard]] bool has_ended() const { return ended_; }

  // Throws a Refusal when the allowance is used up.
  void spend(Allowance allowance);
  bool may_have_history();

  void send(const ServerMessage& message);
  void send_live(ByteView packet);
  // It goes before the feeds' bulk data. Of two of one kind, only the newer is sent.
  void send_bulk(BulkMessage message);
  void ask_to_pump();
  // Hands the transport as much bulk data as may be in flight. Asks again if some is left.
  void pump();

  // Tells the client why its request to join failed, or why it is out of its room. The link stays.
  void turn_away(Visit visit, const Refusal& refusal);
  // Closes the link, after telling the client why.
  void end(const Refusal& refusal);
  void drop();

  bool greeted = false;
  std::optional<msg::Login> login;
  std::optional<Review> review;  // a join that waits for the server's program
  std::uint32_t reviews_asked = 0;
  Member* member = nullptr;
  bool reliable_live = false;
  Time heard_at;
  Time in_room_at;

 private:
  std::optional<BulkMessage> next_bulk();
  void count(const Refusal& refusal);

  Context* context_;
  LinkId link_;
  bool ended_ = false;
  bool pumping_ = false;
  std::array<RateLimit, 3> allowances_;
  RateLimit history_;
  std::vector<BulkMessage> bulk_;
  BulkCutter cutter_;
};

}  // namespace netcore::detail
