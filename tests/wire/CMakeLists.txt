netcore_require(rapidcheck)
netcore_add_tests(wire_tests netcore_deps::rapidcheck)
