# What the user docs of a release show, with no private header, and a sample of each format as it was stored.
# A test changes only by an upgrade step of CHANGELOG.md, and a sample never does.
netcore_add_tests(release_tests netcore::testing netcore-server walk-bots walk-replay example-arena example-duel
                  example-zone example-zone-client)
