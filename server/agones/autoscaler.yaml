# Keeps four servers ready, beside those that are allocated.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: backstep
spec:
  fleetName: backstep
  policy:
    type: Buffer
    buffer:
      bufferSize: 4
      minReplicas: 4
      maxReplicas: 200
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
