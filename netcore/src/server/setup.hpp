#pragma once

#include <functional>
#include <memory>

#include "server/context.hpp"

namespace netcore::detail {

// Checks the context's options, and gives it its key, journals and transport. `transport` may be null, for ENet.
void set_up(Context& context, std::unique_ptr<Transport> transport, const std::function<Bytes(ByteView)>& answer_query);

}  // namespace netcore::detail
