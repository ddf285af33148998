# Scrapes every pod, ready or not, under the job names that the rules know.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: ville
  labels: {app.kubernetes.io/name: ville}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: ville}
  podMetricsEndpoints:
    - port: monitor
      relabelings:
        - {action: replace, targetLabel: job, replacement: ville}
    - port: trainer
      relabelings:
        - {action: replace, targetLabel: job, replacement: ville-trainer}
