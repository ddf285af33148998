route:
  receiver: ticket
  # All of a model's segments come in one notification.
  group_by: [alertname, namespace, monitor]
  group_wait: 10s
  group_interval: 1m
  repeat_interval: 12h
  routes:
    - matchers: ['severity="critical"']
      receiver: page
      repeat_interval: 4h

# Until a receiver has a destination, its alerts show only on Alertmanager's own page. Uncomment a webhook and give it
# your address, or put pagerduty_configs, slack_configs or the like in its place.
receivers:
  - name: page
    # webhook_configs: [{url: "https://example.com/page", send_resolved: true}]
  - name: ticket
    # webhook_configs: [{url: "https://example.com/ticket", send_resolved: true}]

inhibit_rules:
  # A breach says all that its forerunners do.
  - source_matchers: ['alertname="VilleBreached"']
    target_matchers: ['alertname=~"VilleUncertified|VilleSpike"']
    equal: [namespace, monitor, segment]
  # When nothing is processed, these are symptoms.
  - source_matchers: ['alertname=~"VilleMonitorDown|VilleKafkaUnreachable"']
    target_matchers: ['alertname=~"VilleInstanceDown|VilleConsumerLag|VilleLabelsStopped"']
    equal: [namespace]
