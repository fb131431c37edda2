# What each release offered, used as a program of that time would use it. Add to these tests; never change them.
netcore_add_tests(release_tests netcore::testing netcore-server walk-bots walk-replay example-arena example-duel
                  example-zone example-zone-client)
