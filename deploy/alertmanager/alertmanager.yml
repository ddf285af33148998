templates: [ville.tmpl]

route:
  receiver: ticket
  # All of a model's segments come in one notification. Each metric and each version has its own, since a pager that
  # has been acknowledged does not ring for an update.
  group_by: [alertname, namespace, monitor, metric, version]
  group_wait: 10s
  group_interval: 1m
  repeat_interval: 12h
  routes:
    # A model's burn and its segments' breaches are one incident.
    - matchers: ['alertname=~"VilleBurning|VilleBreached"']
      receiver: page
      group_by: [namespace, monitor, metric, version]
      repeat_interval: 4h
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
  # The burn has paged for this incident, and its rule stands until the breach is over too.
  - source_matchers: ['alertname="VilleBurning"']
    target_matchers: ['alertname="VilleBreached"']
    equal: [namespace, monitor, segment, metric, version]
  # Either says all that their forerunners do.
  - source_matchers: ['alertname=~"VilleBurning|VilleBreached"']
    target_matchers: ['alertname=~"VilleUncertified|VilleSpike|VilleDoubtful|VilleOutlook"']
    equal: [namespace, monitor, segment, metric, version]
  # A broken assumption is the reason for its doubt.
  - source_matchers: ['alertname="VilleAssumptionBroken"']
    target_matchers: ['alertname="VilleDoubtful"']
    equal: [namespace, monitor, segment, metric, version]
  # A backlog puts every monitor in doubt at once.
  - source_matchers: ['alertname="VilleConsumerLag"']
    target_matchers: ['alertname="VilleDoubtful"']
    equal: [namespace]
  # When nothing is processed, these are symptoms.
  - source_matchers: ['alertname=~"VilleMonitorDown|VilleKafkaUnreachable"']
    target_matchers: ['alertname=~"VilleInstanceDown|VilleConsumerLag|VilleLabelsStopped|VilleDoubtful"']
    equal: [namespace]
