apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ville
  labels: {app.kubernetes.io/name: ville}
spec:
  serviceName: ville
  # More pods than partitions hold only standbys.
  replicas: 2
  podManagementPolicy: Parallel
  # Lets a rollout's rebalance settle before the next pod stops.
  minReadySeconds: 30
  selector:
    matchLabels: {app.kubernetes.io/name: ville}
  template:
    metadata:
      labels: {app.kubernetes.io/name: ville}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Ville gives itself 60 seconds to stop.
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: ville}
      containers:
        - name: monitor
          image: ville-monitor
          args: [serve, --config=/etc/ville/ville.yaml, --data-dir=/var/lib/ville, --http-host=0.0.0.0, --http-port=9464]
          envFrom:
            - secretRef: {name: ville-kafka}
          ports:
            - {name: monitor, containerPort: 9464}
          startupProbe:
            httpGet: {path: /health/live, port: monitor}
            periodSeconds: 2
            failureThreshold: 60
          # Restoring state may take long, and a restart would not shorten it: only readiness follows the stream.
          livenessProbe:
            httpGet: {path: /health/live, port: monitor}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: monitor}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: configuration, mountPath: /etc/ville, readOnly: true}
            - {name: state, mountPath: /var/lib/ville}
            - {name: monitor-tmp, mountPath: /tmp}
        # It takes no requests, so it has no readiness probe to hold up the monitor's.
        - name: trainer
          image: ville-trainer
          args: [train, --config=/etc/ville/ville.yaml, --http-host=0.0.0.0, --http-port=9465]
          envFrom:
            - secretRef: {name: ville-kafka}
          ports:
            - {name: trainer, containerPort: 9465}
          startupProbe:
            httpGet: {path: /health/live, port: trainer}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health/live, port: trainer}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: configuration, mountPath: /etc/ville, readOnly: true}
            - {name: trainer-libraries, mountPath: /var/lib/ville}
            - {name: trainer-tmp, mountPath: /tmp}
      volumes:
        - {name: configuration, configMap: {name: ville}}
        - {name: monitor-tmp, emptyDir: {}}
        - {name: trainer-libraries, emptyDir: {}}
        - {name: trainer-tmp, emptyDir: {}}
  # A copy of what Kafka's changelogs hold. Losing it costs a restore, and no data.
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
