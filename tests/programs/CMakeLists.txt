netcore_require(json)
netcore_add_tests(programs_tests netcore_deps::json netcore-server walk-bots walk-replay)
