# Keeps room for 512 more players, on 2 to 100 servers of 256.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: netcore
spec:
  fleetName: netcore
  policy:
    type: Counter
    counter:
      key: players
      bufferSize: 512
      minCapacity: 512
      maxCapacity: 25600
