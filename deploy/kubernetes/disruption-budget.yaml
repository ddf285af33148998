apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ville
  labels: {app.kubernetes.io/name: ville}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: ville}
