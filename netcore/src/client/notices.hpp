#pragma once

#include "netcore/game.hpp"
#include "netcore/notice.hpp"
#include "wire/mailbox.hpp"

namespace netcore::detail {

// What waits for `Client::poll` and `Client::poll_event`.
using Notices = Mailbox<Notice, 1024>;
using FiredEvents = Mailbox<Fired<Bytes>>;

}  // namespace netcore::detail
