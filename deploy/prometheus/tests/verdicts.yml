# promtool test rules deploy/prometheus/tests/*.yml
rule_files: [../rules.yml]
evaluation_interval: 1m

tests:
  - name: a burn pages at once, and stays one alert until the breach that follows it is over
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="burn"}', values: 0 1 1 1 0 0 0}
      - {series: 'ville_alert_firing{monitor="fraud", kind="breach"}', values: 0 0 0 1 1 1 0}
      - {series: 'ville_epoch{monitor="fraud"}', values: 0x6}
      - {series: 'ville_risk_threshold{monitor="fraud"}', values: 0.1x6}
      - {series: 'ville_allowance{monitor="fraud"}', values: 10x6}
      - {series: 'ville_risk_mean{monitor="fraud", range="recent"}', values: 0.06x6}
    alert_rule_test:
      - {eval_time: 0m, alertname: VilleBurning, exp_alerts: []}
      - eval_time: 1m
        alertname: VilleBurning
        exp_alerts: &burning
          - exp_labels: {severity: critical, monitor: fraud, kind: burn}
            exp_annotations:
              summary: fraud has run above its threshold of 0.1 for long enough to use up its allowance of 10. Its recent mean loss is 0.06.
              description: The rise is proven, though the recent mean is slow to show it. Find what changed, or roll back.
              runbook_url: docs/alerts.md#villeburning
      - eval_time: 5m
        alertname: VilleBurning
        exp_alerts: *burning
      - {eval_time: 6m, alertname: VilleBurning, exp_alerts: []}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="VilleBreached"}[10m])
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="VilleBreached", alertstate="firing", kind="breach", monitor="fraud", severity="critical"}', value: 3}

  - name: a burn during a breach adds no page, and a segment's burn is its own, through a restart too
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="breach"}', values: 1 1 1 stale _ _ 1 1}
      - {series: 'ville_alert_firing{monitor="fraud", kind="burn"}', values: 0 1 1 stale _ _ 1 1}
      - {series: 'ville_alert_firing{monitor="fraud", kind="burn", segment="country=DE"}', values: 0 0 1 stale _ _ 1 0}
      - {series: 'ville_epoch{monitor="fraud"}', values: 0 0 0 stale _ _ 0 0}
    alert_rule_test:
      - {eval_time: 1m, alertname: VilleBurning, exp_alerts: []}
      - eval_time: 5m
        alertname: VilleBurning
        exp_alerts:
          - exp_labels: {severity: critical, monitor: fraud, kind: burn, segment: country=DE}
            exp_annotations:
              summary: >-
                fraud (country=DE) has run above its threshold of unknown for long enough to use up its allowance of unknown.
                Its recent mean loss is unknown.
              description: The rise is proven, though the recent mean is slow to show it. Find what changed, or roll back.
              runbook_url: docs/alerts.md#villeburning
      - {eval_time: 7m, alertname: VilleBurning, exp_alerts: []}

  - name: a doubt warns once after ten minutes, and not for a segment that only shares it
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="doubt"}', values: 0 1x12 0}
      - {series: 'ville_verdict{monitor="fraud", verdict="doubtful"}', values: 0 1x12 0}
      - {series: 'ville_verdict{monitor="fraud", verdict="doubtful", segment="country=DE"}', values: 1x14}
      - {series: 'ville_epoch{monitor="fraud"}', values: 0x14}
      - {series: 'ville_holes{monitor="fraud"}', values: 2500x14}
      - {series: 'ville_backlog_seconds{monitor="fraud"}', values: 3x14}
    alert_rule_test:
      - {eval_time: 10m, alertname: VilleDoubtful, exp_alerts: []}
      - eval_time: 11m
        alertname: VilleDoubtful
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud}
            exp_annotations:
              summary: "fraud looks fine, on evidence that cannot be relied on. Holes among its recent samples: 2500."
              description: A bad model could hide in what the bounds leave out. The monitor's status gives the reasons.
              runbook_url: docs/alerts.md#villedoubtful
      - {eval_time: 14m, alertname: VilleDoubtful, exp_alerts: []}

  - name: a monitor that is stuck behind a backlog warns, though it raises no incident
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="doubt"}', values: 0x20}
      - {series: 'ville_verdict{monitor="fraud", verdict="doubtful"}', values: 0x5 1x14}
      - {series: 'ville_holes{monitor="fraud"}', values: 0x20}
      - {series: 'ville_backlog_seconds{monitor="fraud"}', values: 0+60x20}
    alert_rule_test:
      - eval_time: 16m
        alertname: VilleDoubtful
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud}
            exp_annotations:
              summary: "fraud looks fine, on evidence that cannot be relied on. Holes among its recent samples: 0. It is 16m 0s behind its input."
              description: A bad model could hide in what the bounds leave out. The monitor's status gives the reasons.
              runbook_url: docs/alerts.md#villedoubtful
