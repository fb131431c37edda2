// A match that is played through the C API, in virtual time.
#pragma once

#include <gmock/gmock.h>

#include "hunt.hpp"

namespace c_api_test {

// For EXPECT_THAT: a result that is this error, whose text has `part` in it.
MATCHER_P2(FailsWith, code, part, "") {
  *result_listener << "and the error is: " << netcore_error();
  return arg == code && std::string_view{netcore_error()}.find(part) != std::string_view::npos;
}

class CMatch : public testing::Test {
 protected:
  ~CMatch() override {
    for (const netcore_handle handle : owned_) netcore_destroy(handle);
  }

  static void must(netcore_result result) {
    if (result != NETCORE_OK) throw std::runtime_error{std::to_string(result) + ": " + netcore_error()};
  }

  template <class Options>
  static Options defaults(netcore_result (*fill)(Options*)) {
    Options options{sizeof options};
    must(fill(&options));
    return options;
  }

  template <class Create, class... Arguments>
  netcore_handle make(Create create, Arguments... arguments) {
    must(create(arguments..., &owned_.emplace_back()));
    return owned_.back();
  }

  netcore_handle make_game(const netcore_rules& rules) { return make(netcore_game_create, &rules); }

  // Both feeds are allowed, and each player is admitted with a profile of 7.
  void host(const std::string& data_dir = {}) {
    auto options = defaults(netcore_default_server_options);
    options.network = network;
    options.seed = 1;
    options.data_dir = data_dir.c_str();
    server = make(netcore_server_create, &options);
    auto lobby = defaults(netcore_default_lobby_options);
    auto rooms = defaults(netcore_default_room_options);
    lobby.review_joins = true;
    rooms.modes = NETCORE_MODE_BOTH;
    const Card settings{5};
    must(netcore_server_host(server, game, &settings, &lobby, &rooms));
    room = make(netcore_room_open, server, game, "main", nullptr, nullptr, nullptr, 0U);
  }

  netcore_handle join(netcore_mode mode, netcore_handle rules = 0) {
    auto options = defaults(netcore_default_client_options);
    const auto where = defaults(netcore_default_join_options);
    options.network = network;
    options.mode = mode;
    return clients.emplace_back(make(netcore_client_create, rules ? rules : game, &options, &where));
  }

  // Stops at the first call that fails.
  netcore_result run(int pictures) {
    for (; pictures > 0; --pictures) {
      now += 10'000'000;
      if (const netcore_result result = netcore_update(server, now)) return result;
      for (netcore_server_event event{sizeof event}; netcore_server_poll(server, &event) == NETCORE_OK;) {
        const Card profile{7};
        if (event.request == 0) continue;
        EXPECT_GE(netcore_server_admit(server, event.request, game, &profile, nullptr), NETCORE_OK);
      }
      for (const netcore_handle client : clients) {
        if (const netcore_result result = netcore_update(client, now)) return result;
      }
    }
    return NETCORE_OK;
  }

  static netcore_world world_of(netcore_handle source, netcore_which which = NETCORE_WHICH_CONFIRMED) {
    netcore_world world{sizeof world};
    must(netcore_read_world(source, which, NETCORE_MODE_AUTOMATIC, &world));
    return world;
  }

  static PlainEntity hunter(netcore_handle source, std::size_t row, netcore_which which = NETCORE_WHICH_CONFIRMED) {
    const netcore_entities all = world_of(source, which).entities;
    if (row >= all.count) throw std::out_of_range{"no such hunter"};
    return static_cast<const PlainEntity*>(all.values)[row];
  }

  static netcore_client_stats stats_of(netcore_handle client) {
    netcore_client_stats stats{sizeof stats};
    must(netcore_client_read_stats(client, &stats));
    return stats;
  }

  // Its texts last until the client's next call.
  static netcore_notice next_notice(netcore_handle client, netcore_notice_kind kind) {
    netcore_notice notice{sizeof notice};
    do must(netcore_client_poll(client, &notice));
    while (notice.kind != kind);
    return notice;
  }

  static void hold(netcore_handle client, PlainInput input) { must(netcore_client_set_input(client, 0, &input)); }
  static void shoot(netcore_handle client, Card shot) { must(netcore_client_send(client, 0, &shot, nullptr)); }

 private:
  std::vector<netcore_handle> owned_;

 protected:
  PlainHunt plain;
  netcore_handle game = make_game(plain.rules());
  netcore_handle network = make(netcore_network_create, 1U);
  netcore_handle server = 0;
  netcore_handle room = 0;
  std::vector<netcore_handle> clients;
  std::int64_t now = 0;
};

}  // namespace c_api_test
