find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
netcore_add_tests(wire_tests "${RAPIDCHECK_LIBRARY}")
