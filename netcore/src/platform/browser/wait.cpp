// Nothing can arrive until the page has returned to the browser, so to wait would only freeze it.
#include "platform/wait.hpp"

namespace netcore::platform {

void sleep_for(Duration /*duration*/) {}

void wait_for(const WaitSet& /*set*/) {}

}  // namespace netcore::platform
