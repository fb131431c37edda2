netcore_add_tests(scenario_tests netcore::testing walk_feel)
