# First give it the matchmaker's public key:
#     kubectl create configmap backstep --from-literal=ticket-key="$(backstep ticket --public-key)"
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: backstep
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 27850
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 16
      template:
        metadata:
          labels:
            app.kubernetes.io/name: backstep-server
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9850"
        spec:
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: server
              image: backstep-server:latest  # Put your registry and version here.
              imagePullPolicy: IfNotPresent
              args:
                - --ticket-key=$(TICKET_KEY)
                - --port=27850
                - --metrics-port=9850
                - --metrics-bind=0.0.0.0
                - --json-logs
              env:
                - name: TICKET_KEY
                  valueFrom:
                    configMapKeyRef:
                      name: backstep
                      key: ticket-key
              # A limit on the processor would stall ticks, so there is none.
              resources:
                requests:
                  cpu: 100m
                  memory: 64Mi
                limits:
                  memory: 512Mi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: state
                  mountPath: /var/lib/backstep
          volumes:
            # It goes with the pod. To keep --record and --summary, mount a lasting volume for them.
            - name: state
              emptyDir: {}
