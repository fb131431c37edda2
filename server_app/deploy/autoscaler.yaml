# Keeps two fresh servers waiting. A count of free seats would not do: they can all lie in servers that are too full
# for a whole room.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: netcore
spec:
  fleetName: netcore
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 100
