version: 1
kafka:
  bootstrap.servers: kafka:19092
# For every monitor that your samples name.
defaults:
  threshold: 0.15
monitors:
  demo:
    segment-by: [plan]
    stale-after: 5m
    trainer: true
