# Finds a server with space for a room of 32, and keeps those seats for half a minute: one that is in use if possible,
# or else a fresh one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
metadata:
  generateName: netcore-
spec:
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: netcore
        netcore/current: "true"
      counters:
        # One that is empty may be about to shut down.
        players: {minCount: 1, minAvailable: 32}
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: netcore
        netcore/current: "true"
  counters:
    players: {action: Increment, amount: 32}
