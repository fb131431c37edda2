// The header values that the web port reads itself.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "../../netcore/websocket/src/headers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace netcore::websocket;
  const auto require = [](bool promise) {
    if (!promise) std::abort();
  };
  const std::string text(data, data + size);

  if (const auto address = forwarded_address(text)) require(forwarded_address(to_string(*address)) == address);
  // Whatever a client wrote, the proxy's word counts.
  require(forwarded_address(text + ", 192.0.2.7") == netcore::Address{0xC0000207});
  require(!is_local_origin("http://example.org" + text));
  if (is_local_origin(text)) require(text.find("://") != std::string::npos);
  if (accepts_gzip(text)) require(text.find("gzip") != std::string::npos);
  return 0;
}
