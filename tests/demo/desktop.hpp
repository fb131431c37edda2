// A display, hosts on networks of their own, and the real walk-demo on them.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "support/programs.hpp"

namespace demo_test {

using nlohmann::json;
using namespace test_support;

inline Arguments operator+(Arguments first, const Arguments& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

inline void run(const Arguments& command, const Environment& environment = {}) {
  Process process{command, environment};
  if (process.wait() != 0) throw std::runtime_error{command.front() + " failed: " + process.errors()};
}

/// A network namespace with no route to anywhere. It ends with the processes in it.
class Host {
 public:
  static bool possible() { return Process{{"unshare", "--net", "true"}}.wait() == 0; }

  Host() {
    keeper_.wait_for_output("ready");
    ip("link set lo up");
  }

  [[nodiscard]] Arguments enter() const { return {"nsenter", "--net", "--target", std::to_string(keeper_.id())}; }
  void ip(const std::string& words) const { run(enter() + Arguments{"sh", "-c", "ip " + words}); }

  /// Lays a cable between two new interfaces.
  void wire(const std::string& here, const Host& other, const std::string& there) const {
    ip("link add " + here + " up type veth peer name " + there + " netns " + std::to_string(other.keeper_.id()));
    other.ip("link set " + there + " up");
  }

  void add_address(const std::string& interface, const std::string& address) const {
    ip("address add " + address + "/24 broadcast + dev " + interface);
  }

 private:
  Process keeper_{{"unshare", "--net", "sh", "-c", "echo ready; exec sleep 600"}};
};

/// walk-demo in a small window on a display of its own, watched through its trace.
class Demo {
 public:
  using Condition = std::function<bool(const json&)>;

  explicit Demo(const Arguments& flags, const Arguments& prefix = {})
      : process{prefix + Arguments{program("walk-demo"), "--size", size(), "--trace", home.file("trace")} + flags,
                {{"DISPLAY", display_},
                 {"SDL_VIDEODRIVER", "x11"},
                 {"SDL_RENDER_DRIVER", "software"},
                 {"SDL_FRAMEBUFFER_ACCELERATION", "0"},
                 {"SDL_AUDIODRIVER", "dummy"},
                 // SDL never shuts D-Bus down.
                 {"LSAN_OPTIONS", "print_suppressions=0:suppressions=" + home.write("leaks", "leak:libdbus-1\n")},
                 {"XDG_CONFIG_HOME", home.path()},
                 {"XDG_DATA_HOME", home.path()}}} {}

  /// As after a crash: the same flags and the same folders.
  void kill_and_restart() {
    process.signal(Signal::kill);
    process.wait();
    std::filesystem::remove(home.file("trace"));
    process.restart();
  }

  /// For people to look at, if WALK_TEST_PICTURES names a folder. WALK_TEST_SIZE is then the windows' size.
  void keep_picture(const std::string& name) {
    const char* folder = std::getenv("WALK_TEST_PICTURES");
    if (folder == nullptr) return;
    pass_pictures(3);
    std::filesystem::copy_file(home.file("Xvfb_screen0"), std::filesystem::path{folder} / (name + ".xwd"),
                               std::filesystem::copy_options::overwrite_existing);
  }

  void xdotool(const Arguments& words) const { run(Arguments{"xdotool"} + words, {{"DISPLAY", display_}}); }

  /// Presses a key, and waits for the screen that it leads to.
  void press(const std::string& key, const std::string& screen) {
    xdotool({"key", key});
    await([&](const json& picture) { return picture["screen"] == screen; });
  }

  void type(const std::string& text) {
    xdotool({"type", text});
    pass_pictures(text.size() + 2);
  }

  void pass_pictures(std::size_t count) {
    const std::size_t end = trace().size() + count;
    await([&](const json&) { return trace().size() > end; });
  }

  /// The most milliseconds, since that picture, in which the frame pane showed no new tick.
  [[nodiscard]] std::int64_t longest_stall_since(json last) const {
    std::int64_t longest = 0;
    for (const std::string& line : trace()) {
      const json picture = json::parse(line);
      if (picture["ms"] < last["ms"] || !picture["panes"].contains("frame")) continue;
      if (picture["panes"]["frame"]["tick"] == last["panes"]["frame"]["tick"]) continue;
      longest = std::max(longest, picture["ms"].get<std::int64_t>() - last["ms"].get<std::int64_t>());
      last = picture;
    }
    return longest;
  }

  /// The newest picture, once it meets the condition.
  json await(const Condition& condition) {
    json picture;
    const auto met = [&] {
      const std::vector<std::string> lines = trace();
      if (lines.empty()) return false;
      picture = json::parse(lines.back());
      return condition(picture);
    };
    if (eventually([&] { return met() || !process.running(); }) && process.running()) return picture;
    throw std::runtime_error{"waited in vain; the last picture was " + picture.dump() + "\n" + process.errors()};
  }

  json await_panes(std::size_t count) {
    return await(
        [count](const json& picture) { return picture["screen"] == "game" && picture["panes"].size() == count; });
  }

  [[nodiscard]] std::vector<std::string> trace() const { return lines_of(read_file(home.file("trace"))); }

  TempDir home;

 private:
  static std::string size() {
    const char* wanted = std::getenv("WALK_TEST_SIZE");
    return wanted != nullptr ? wanted : "960x540";
  }

  Process x_server_{{"Xvfb", "-displayfd", "1", "-screen", "0", size() + "x24", "-fbdir", home.path(), "-nolisten",
                     "tcp", "-noreset"}};
  std::string display_ = ":" + x_server_.wait_for_output("");

 public:
  Process process;
};

}  // namespace demo_test
