// All the trouble of a soak, from one set of dice.
#pragma once

#include <string>
#include <vector>

#include "netcore/testing/soak.hpp"

namespace netcore::detail {

class FaultInjector {
 public:
  // What it did to a client that those who watch must allow for.
  struct Marks {
    bool corrupted = false;
    bool kicked = false;
    bool left = false;  // since it last had seats
    int life = 0;       // rises with each restart
  };

  static testing::MatchOptions plan(const testing::SoakMatch& wishes, Dice dice);

  FaultInjector(testing::AnyMatch& match, const testing::MatchOptions& plan, const testing::SoakMatch& wishes,
                Dice dice);

  // Makes one piece of trouble, and returns how long to wait before the next.
  Duration strike();
  // Gives everyone a good link, and brings back those who crashed or left.
  void heal();
  void restart(std::size_t index);
  void join_again(std::size_t index);

  [[nodiscard]] Marks& marks(std::size_t index) { return marks_.at(index); }
  [[nodiscard]] int server_life() const { return server_life_; }
  [[nodiscard]] const std::vector<std::string>& story() const { return story_; }

 private:
  void add_client();
  void trouble_link(std::size_t index);
  void trouble_machine(std::size_t index);
  void trouble_play(std::size_t index);
  void trouble_seat(std::size_t index);
  void trouble_server();

  Mode any_mode();
  Base any_base();
  Tuning any_tuning();
  LinkConditions any_link();
  LinkFaults any_faults();
  Duration up_to(Duration most);
  Duration any_outage();

  void tell(const std::string& what);
  void tell(std::size_t index, const std::string& what);

  testing::AnyMatch* match_;
  Dice dice_;
  RoomOptions room_;
  bool corrupts_;
  bool crashes_server_;
  int server_life_ = 0;
  std::size_t most_clients_;
  std::vector<Marks> marks_;
  std::vector<JoinOptions> joins_;
  std::vector<std::string> story_;
};

}  // namespace netcore::detail
