global:
  scrape_interval: 10s
  evaluation_interval: 10s
  external_labels:
    # Where the alerts' runbook links lead. Under Compose, Prometheus itself serves the docs folder.
    ville_docs: http://localhost:9090/user
    # Where their links to a monitor lead.
    ville_page: http://localhost:9464

rule_files:
  - rules.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

# The rules know these two names.
scrape_configs:
  - job_name: ville
    static_configs:
      - targets: ["monitor:9464"]
  - job_name: ville-trainer
    static_configs:
      - targets: ["trainer:9465"]
