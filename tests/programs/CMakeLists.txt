netcore_add_tests(programs_tests netcore-server walk-bots walk-replay)
