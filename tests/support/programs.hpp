// The project's own programs and files.
#pragma once

#include <string>
#include <string_view>

#include "support/process.hpp"

namespace test_support {

/// The path of a program of this build, such as "walk-bots".
std::string program(std::string_view name);
/// The path of a file of the source tree, such as "assets/maps".
std::string source_file(std::string_view name);

/// A netcore-server on 127.0.0.1, ready for clients. It takes a free port unless `flags` has "--port".
class RunningServer : public Process {
 public:
  explicit RunningServer(const Arguments& flags = {}, const Environment& environment = {});

  /// "127.0.0.1:PORT"
  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] std::string port() const { return address_.substr(address_.find(':') + 1); }

 private:
  std::string address_;
};

}  // namespace test_support
