# promtool test rules deploy/prometheus/tests/*.yml
rule_files: [../rules.yml]
evaluation_interval: 1m

tests:
  - name: a breach pages at once with its figures, and ends with the incident
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="breach"}', values: 0 0 1 1 0}
      - {series: 'ville_epoch{monitor="fraud"}', values: 0x4}
      - {series: 'ville_risk_threshold{monitor="fraud"}', values: 0.1x60}
      - {series: 'ville_risk_mean{monitor="fraud", range="recent"}', values: 0.14x4}
      - {series: 'ville_risk_lower_bound{monitor="fraud", range="recent"}', values: 0.1234x4}
      - {series: 'ville_risk_lower_bound{monitor="fraud", range="lifetime"}', values: 0.01x4}
    alert_rule_test:
      - {eval_time: 1m, alertname: VilleBreached, exp_alerts: []}
      - eval_time: 2m
        alertname: VilleBreached
        exp_alerts:
          - exp_labels: {severity: critical, monitor: fraud, kind: breach}
            exp_annotations:
              summary: fraud is proven worse than its threshold of 0.1. Its recent mean loss is 0.14, and its true risk at least 0.1234.
              description: Its recent samples were worse than the threshold allows. Find what changed, or roll back.
              runbook_url: docs/alerts.md#villebreached
      - {eval_time: 4m, alertname: VilleBreached, exp_alerts: []}

  - name: a segment pages with its own figures, whatever the names, until a reset removes it
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="a\"}b\\", kind="breach", segment="country=DE"}', values: 1 1 stale}
      - {series: 'ville_epoch{monitor="a\"}b\\"}', values: 0 0 1}
      - {series: 'ville_risk_mean{monitor="a\"}b\\", range="recent"}', values: 0.05x2}
      - {series: 'ville_risk_mean{monitor="a\"}b\\", range="recent", segment="country=DE"}', values: 0.3x1}
      - {series: 'ville_risk_lower_bound{monitor="a\"}b\\", range="recent", segment="country=DE"}', values: 0.2x1}
      - {series: 'ville_risk_threshold{monitor="a\"}b\\", segment="country=DE"}', values: 0.1x1}
    alert_rule_test:
      - eval_time: 1m
        alertname: VilleBreached
        exp_alerts:
          - exp_labels: {severity: critical, monitor: 'a"}b\', segment: country=DE, kind: breach}
            exp_annotations:
              summary: a"}b\ (country=DE) is proven worse than its threshold of 0.1. Its recent mean loss is 0.3, and its true risk at least 0.2.
              description: Its recent samples were worse than the threshold allows. Find what changed, or roll back.
              runbook_url: docs/alerts.md#villebreached
      - {eval_time: 2m, alertname: VilleBreached, exp_alerts: []}

  - name: a breach stays one alert while its monitor moves, and a later gap does not revive it
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="breach", instance="a"}', values: 1 1 stale}
      - {series: 'ville_epoch{monitor="fraud", instance="a"}', values: 0 0 stale}
      - {series: 'ville_alert_firing{monitor="fraud", kind="breach", instance="b"}', values: _x10 1 0 stale}
      - {series: 'ville_epoch{monitor="fraud", instance="b"}', values: _x10 0 0 stale}
    alert_rule_test:
      - eval_time: 1m
        alertname: VilleBreached
        exp_alerts: &held
          - exp_labels: {severity: critical, monitor: fraud, kind: breach}
            exp_annotations:
              summary: fraud is proven worse than its threshold of unknown. Its recent mean loss is unknown, and its true risk at least unknown.
              description: Its recent samples were worse than the threshold allows. Find what changed, or roll back.
              runbook_url: docs/alerts.md#villebreached
      - eval_time: 9m
        alertname: VilleBreached
        exp_alerts: *held
      - eval_time: 10m
        alertname: VilleBreached
        exp_alerts: *held
      - {eval_time: 11m, alertname: VilleBreached, exp_alerts: []}
      - {eval_time: 13m, alertname: VilleBreached, exp_alerts: []}

  - name: a breach of a monitor that is gone ends after an hour
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="breach"}', values: 1 stale}
      - {series: 'ville_epoch{monitor="fraud"}', values: 0 stale}
    alert_rule_test:
      - eval_time: 59m
        alertname: VilleBreached
        exp_alerts: *held
      - {eval_time: 62m, alertname: VilleBreached, exp_alerts: []}

  - name: a bound over the threshold warns after ten minutes, and not for a segment
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="uncertified"}', values: 0 1x20}
      - {series: 'ville_alert_firing{monitor="fraud", kind="uncertified", segment="country=DE"}', values: 1x20}
      - {series: 'ville_risk_threshold{monitor="fraud"}', values: 0.1x60}
      - {series: 'ville_risk_mean{monitor="fraud", range="recent"}', values: 0.09x20}
      - {series: 'ville_risk_upper_bound{monitor="fraud", range="recent"}', values: 0.11x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: VilleUncertified, exp_alerts: []}
      - eval_time: 11m
        alertname: VilleUncertified
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud, kind: uncertified}
            exp_annotations:
              summary: fraud is not proven to be within its threshold of 0.1. Its recent mean loss is 0.09, and its upper bound 0.11.
              description: The model is near or over its threshold, or the window is too small to tell.
              runbook_url: docs/alerts.md#villeuncertified

  - name: a spike warns
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="spike"}', values: 0 1}
      - {series: 'ville_risk_threshold{monitor="fraud"}', values: 0.1x60}
      - {series: 'ville_risk_mean{monitor="fraud", range="recent"}', values: 0.07x1}
    alert_rule_test:
      - {eval_time: 0m, alertname: VilleSpike, exp_alerts: []}
      - eval_time: 1m
        alertname: VilleSpike
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud, kind: spike}
            exp_annotations:
              summary: fraud has had a run of losses above its threshold of 0.1. Its recent mean loss is 0.07.
              description: An early warning. If the rise lasts, a breach follows.
              runbook_url: docs/alerts.md#villespike

  - name: a high certificate warns only once the monitor has warmed up
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="certificate"}', values: 1x60}
      - {series: 'ville_state{monitor="fraud", state="warming_up"}', values: 1x29 0x30}
      - {series: 'ville_risk_threshold{monitor="fraud"}', values: 0.1x60}
      - {series: 'ville_posterior_certificate{monitor="fraud", age="0"}', values: 0.25x60}
      - {series: 'ville_posterior_certificate{monitor="fraud", age="1"}', values: 0.08x60}
    alert_rule_test:
      - {eval_time: 44m, alertname: VilleCertificateOverThreshold, exp_alerts: []}
      - eval_time: 45m
        alertname: VilleCertificateOverThreshold
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud, kind: certificate}
            exp_annotations:
              summary: The retrained model of fraud has a certificate of 0.25, against a threshold of 0.1.
              description: Do not deploy that retrained model. This says nothing about the model that you serve.
              runbook_url: docs/alerts.md#villecertificateoverthreshold

  - name: a breach names the recommended posterior, and no other
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="breach"}', values: 1x30}
      - {series: 'ville_posterior_version{monitor="fraud", age="0"}', values: 8x30}
      - {series: 'ville_posterior_version{monitor="fraud", age="1"}', values: 7x30}
      - {series: 'ville_posterior_recommended{monitor="fraud", age="0"}', values: 0x30}
      - {series: 'ville_posterior_recommended{monitor="fraud", age="1"}', values: 0x9 1x20}
      - {series: 'ville_posterior_recommended{monitor="healthy", age="0"}', values: 1x30}
    alert_rule_test:
      - {eval_time: 14m, alertname: VillePosteriorRecommended, exp_alerts: []}
      - eval_time: 15m
        alertname: VillePosteriorRecommended
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud}
            exp_annotations:
              summary: A retrained model of fraud is proven better than the served one, which is in breach.
              description: The monitor's status names the posterior, and ville export writes it as ONNX.
              runbook_url: docs/alerts.md#villeposteriorrecommended
      - eval_time: 15m
        alertname: VilleBreached
        exp_alerts:
          - exp_labels: {severity: critical, monitor: fraud, kind: breach}
            exp_annotations:
              summary: fraud is proven worse than its threshold of unknown. Its recent mean loss is unknown, and its true risk at least unknown.
              description: >-
                Its recent samples were worse than the threshold allows. Find what changed, or roll back.
                Retrained posterior 7 is recommended: it is proven better than the served model.
              runbook_url: docs/alerts.md#villebreached

  - name: a broken assumption warns
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="assumption"}', values: 0 1}
      - {series: 'ville_risk_mean{monitor="fraud", range="recent"}', values: 812.5x1}
    alert_rule_test:
      - {eval_time: 0m, alertname: VilleAssumptionBroken, exp_alerts: []}
      - eval_time: 1m
        alertname: VilleAssumptionBroken
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud, kind: assumption}
            exp_annotations:
              summary: fraud has larger losses than its max-loss or rms-limit allows. Its recent mean loss is 812.5.
              description: It cannot be certified while this lasts. Breaches are still detected.
              runbook_url: docs/alerts.md#villeassumptionbroken

  - name: stopped labels warn, also where none ever came
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", kind="stale"}', values: 0x29 1}
      - {series: 'ville_last_sample_timestamp_seconds{monitor="fraud"}', values: 60x30}
      - {series: 'ville_alert_firing{monitor="new", kind="stale"}', values: 0x29 1}
    alert_rule_test:
      - {eval_time: 29m, alertname: VilleLabelsStopped, exp_alerts: []}
      - eval_time: 30m
        alertname: VilleLabelsStopped
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud, kind: stale}
            exp_annotations:
              summary: fraud has had no labelled sample for 29m 0s.
              description: Its figures are about old samples, and a breach would go unseen. Check the producers.
              runbook_url: docs/alerts.md#villelabelsstopped
          - exp_labels: {severity: warning, monitor: new, kind: stale}
            exp_annotations:
              summary: new has had no labelled sample within its stale-after.
              description: Its figures are about old samples, and a breach would go unseen. Check the producers.
              runbook_url: docs/alerts.md#villelabelsstopped

  - name: classes that never match warn
    interval: 1m
    input_series:
      - {series: 'ville_class_mismatch{monitor="fraud"}', values: 0x9 1x9}
      - {series: 'ville_risk_mean{monitor="fraud", range="recent"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: VilleClassMismatch, exp_alerts: []}
      - eval_time: 15m
        alertname: VilleClassMismatch
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud}
            exp_annotations:
              summary: The predictions and labels of fraud share no class. Its recent mean loss is 1.
              description: They are probably spelled differently, so that every prediction counts as wrong.
              runbook_url: docs/alerts.md#villeclassmismatch

  - name: a warning about the input fires unless it is the class mismatch
    interval: 1m
    input_series:
      - {series: 'ville_input_warning{monitor="fraud"}', values: 0x4 1x25}
      - {series: 'ville_class_mismatch{monitor="fraud"}', values: 0x30}
      - {series: 'ville_input_warning{monitor="churn"}', values: 1x30}
      - {series: 'ville_class_mismatch{monitor="churn"}', values: 1x30}
    alert_rule_test:
      - {eval_time: 18m, alertname: VilleInputMisread, exp_alerts: []}
      - eval_time: 25m
        alertname: VilleInputMisread
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud}
            exp_annotations:
              summary: The input of fraud looks misread.
              description: Its figures may be wrong. The command ville status names the likely cause, and the setting that mends it.
              runbook_url: docs/alerts.md#villeinputmisread

  - name: a new model that is warming up, with a loose bound and certificate, raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="ville"}', values: 1x60}
      - {series: 'ville_stream_state{job="ville", state="running"}', values: 1x60}
      - {series: 'ville_state{monitor="fraud", state="warming_up"}', values: 1x60}
      - {series: 'ville_alert_firing{monitor="fraud", kind="breach"}', values: 0x60}
      - {series: 'ville_alert_firing{monitor="fraud", kind="uncertified"}', values: 0x60}
      - {series: 'ville_alert_firing{monitor="fraud", kind="certificate"}', values: 1x60}
      - {series: 'ville_risk_threshold{monitor="fraud"}', values: 0.1x60}
      - {series: 'ville_risk_upper_bound{monitor="fraud", range="recent"}', values: 0.6x60}
      - {series: 'ville_records_total{monitor="fraud"}', values: 0+10x60}
    promql_expr_test:
      - {expr: "count_over_time(ALERTS[1h])", eval_time: 1h, exp_samples: []}
