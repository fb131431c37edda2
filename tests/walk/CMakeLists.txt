netcore_add_tests(walk_tests netcore::testing walk_rules)
