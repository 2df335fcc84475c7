# kubectl create -f allocation.yaml -o json
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: backstep
  metadata:
    annotations:
      backstep/scene: park
      backstep/match-seconds: "300"
      backstep/wait-for-players: "2"
