#pragma once

#include <memory>

#include "client/recorder.hpp"
#include "netcore/client.hpp"
#include "wire/mailbox.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// What all parts of one client share.
struct ClientContext {
  ClientOptions options;  // `mode`, `base` and `tuning` change during play
  std::shared_ptr<const Rules> rules;
  Time now;
  Time join_sent_at;
  ClientStats stats;
  Mailbox<Notice, 1024> notices;
  Mailbox<Fired<Bytes>> events;
  Epoch last_epoch = 0;
  Recorder recorder;
};

}  // namespace netcore::detail
