// `--trace`: one line of JSON for each picture, for scripts and tests. docs/start/demo.md has the format.
#pragma once

#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/walk.hpp"

namespace walk {

/// What one picture showed.
struct Shown {
  struct Pane {
    netcore::Feed feed = netcore::Feed::frame;
    netcore::Tick confirmed;
    const World* world = nullptr;
  };

  std::string_view screen;
  netcore::Mode mode = netcore::Mode::both;
  PlayerId me;
  std::vector<Pane> panes;
  std::size_t listed = 0;  ///< Rows in the menu's list.
  bool hosts = false;
};

class Trace {
 public:
  /// Throws std::invalid_argument if the file cannot be made.
  explicit Trace(const std::string& path);

  /// Throws std::runtime_error if the line cannot be written.
  void write(const Shown& shown);

 private:
  std::string path_;
  std::ofstream file_;
};

}  // namespace walk
