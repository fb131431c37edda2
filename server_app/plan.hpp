// `netcore-server plan`: the capacity planner's figures, as a table or as JSON.
#pragma once

#include <string>

#include "netcore/planner.hpp"

namespace netcore::server_app {

/// Both throw std::invalid_argument for a workload that is out of range.
std::string plan_as_text(const Workload& workload);
std::string plan_as_json(const Workload& workload);

}  // namespace netcore::server_app
