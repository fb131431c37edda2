netcore_add_tests(example_tests arena_rules duel_rules zone_server
                  example-arena example-duel example-zone example-zone-client netcore-server)
if(TARGET example-crates)
  add_test(NAME Crates.PassesItsCheck COMMAND example-crates --check)
endif()
