apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: netcore
spec:
  replicas: 2
  scheduling: Packed
  # An update leaves servers that have players alone, and marks them so: see drain-outdated.
  allocationOverflow:
    labels:
      netcore/current: "false"
  template:
    metadata:
      labels:
        netcore/current: "true"
    spec:
      container: netcore-server
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      # The server keeps these up to date, and sets their capacities from its own limits.
      counters:
        players:
          count: 0
          capacity: 256
        rooms:
          count: 0
          capacity: 1024
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9777"
        spec:
          volumes:
            - name: secrets
              secret:
                secretName: netcore
                items: [{key: fleet-secret, path: fleet-secret}]
            - name: control
              emptyDir: {medium: Memory}
          containers:
            - name: netcore-server
              image: netcore-server:2.0.0  # Put your registry in front.
              args:
                - --agones
                - --max-players=256
                - --no-discovery
                - --log-format=json
                - --metrics-bind=0.0.0.0
                - --metrics-port=9777
                - --fleet-secret-file=/secrets/fleet-secret
                - --control=/control/socket
              volumeMounts:
                - {name: secrets, mountPath: /secrets, readOnly: true}
                - {name: control, mountPath: /control}
              env:
                - name: NETCORE_PASSWORD
                  valueFrom:
                    secretKeyRef: {name: netcore, key: password, optional: true}
              # No CPU limit: throttling makes ticks late, and the server cannot use more than one core anyway.
              resources:
                requests: {cpu: 500m, memory: 512Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
