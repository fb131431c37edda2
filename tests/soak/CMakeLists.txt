add_executable(walk-soak main.cpp)
target_link_libraries(walk-soak PRIVATE netcore::testing walk_rules netcore_cli test_support)

add_test(NAME Soak.Walk COMMAND walk-soak --seed 1 --count 24)
add_test(NAME Soak.WalkInARelayRoom COMMAND walk-soak --seed 1 --count 6 --relay)
add_test(NAME Soak.WalkInARoomThatWaits COMMAND walk-soak --seed 1 --count 6 --waiting)
add_test(NAME Soak.WalkOnAServerThatCrashes COMMAND walk-soak --seed 1 --count 6 --crashing)
add_test(NAME Soak.WalkAtTheHighestTickRate COMMAND walk-soak --seed 1 --count 2 --tick-rate 240 --crashing)
add_test(NAME Soak.ASeedRepeatsExactly COMMAND walk-soak --seed 25 --count 4 --twice)
# An event of a corrupted world waits for the picture, and fires after the repair.
add_test(NAME Soak.EventsOfACorruptedWorldAreExcused COMMAND walk-soak --seed 158)
