#include "support/network_namespace.hpp"

#include <stdexcept>

// Windows has none, so the tests that need one are skipped. tests/windows has them for whole programs under Wine.
namespace test_support {

bool NetworkNamespace::available() { return false; }

NetworkNamespace::NetworkNamespace() { throw std::runtime_error{"cannot make a network namespace"}; }
NetworkNamespace::~NetworkNamespace() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static,performance-unnecessary-value-param)
void NetworkNamespace::enter() const {}
void NetworkNamespace::ip(Arguments /*words*/) const {}
std::string NetworkNamespace::path() const { return {}; }
// NOLINTEND(readability-convert-member-functions-to-static,performance-unnecessary-value-param)

}  // namespace test_support
