apiVersion: 1
providers:
  - name: ville
    folder: Ville
    type: file
    options:
      path: /etc/grafana/dashboards
