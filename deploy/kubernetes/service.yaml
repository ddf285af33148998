apiVersion: v1
kind: Service
metadata:
  name: ville
  labels: {app.kubernetes.io/name: ville}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: ville}
  ports:
    - {name: http, port: 9464, targetPort: monitor}
