name: netcore
description: A multiplayer toolkit that gives frame sync and state sync from one set of rules.
version: 0.0.0
environment:
  sdk: ^3.7.0
