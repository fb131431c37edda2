#pragma once

#include <array>

#include "netcore/server_options.hpp"
#include "transport/rate_limit.hpp"

namespace netcore::detail {

// How much one client may still ask of the server.
class RequestLimiter {
 public:
  enum class Kind : std::uint8_t { packet, command, request, room_password };

  explicit RequestLimiter(const Limits& limits) : limits_{&limits} {}

  // Throws a Refusal when the allowance is used up.
  void spend(Kind kind, Time now);
  bool may_have_history(Time now);

 private:
  const Limits* limits_;
  std::array<RateLimit, 4> allowances_;
  RateLimit history_;
};

}  // namespace netcore::detail
