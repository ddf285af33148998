# promtool test rules deploy/prometheus/tests/*.yml
rule_files: [../rules.yml]
evaluation_interval: 1m

tests:
  - name: a first metric that is the monitor's own series pages once, in its own units, through a restart too
    interval: 1m
    input_series:
      - {series: 'ville_epoch{monitor="fraud"}', values: 0 0 stale _ 0 0}
      - {series: 'ville_metric_main{monitor="fraud", metric="recall"}', values: 1 1 stale _ 1 1}
      - {series: 'ville_alert_firing{monitor="fraud", kind="breach"}', values: 0 1 stale _ 1 0}
      - {series: 'ville_metric_alert_firing{monitor="fraud", metric="recall", kind="breach"}', values: 0 1 stale _ 1 0}
      - {series: 'ville_metric_lower_bound{monitor="fraud", metric="recall", range="recent"}', values: 0.55 0.55 stale}
      - {series: 'ville_metric_upper_bound{monitor="fraud", metric="recall", range="recent"}', values: 0.62 0.62 stale}
      - {series: 'ville_metric_upper_bound{monitor="fraud", metric="recall", range="lifetime"}', values: 0.9 0.9 stale}
      - {series: 'ville_metric_target{monitor="fraud", metric="recall"}', values: 0.65 0.65 stale}
    alert_rule_test:
      - {eval_time: 0m, alertname: VilleBreached, exp_alerts: []}
      - eval_time: 1m
        alertname: VilleBreached
        exp_alerts:
          - exp_labels: {severity: critical, monitor: fraud, metric: recall, kind: breach}
            exp_annotations:
              <<: &breached
                description: Its recent samples were worse than the threshold allows. Find what changed, or roll back.
                runbook_url: docs/alerts.md#villebreached
              summary: "fraud is proven to miss its target: recall is between 0.55 and 0.62; the target is 0.65."
      - eval_time: 3m
        alertname: VilleBreached
        exp_alerts:
          - exp_labels: {severity: critical, monitor: fraud, metric: recall, kind: breach}
            exp_annotations:
              <<: *breached
              summary: "fraud is proven to miss its target: recall is unknown; the target is unknown."
      - {eval_time: 5m, alertname: VilleBreached, exp_alerts: []}

  - name: the own loss, a further metric, a segment and a version each page with their own figures
    interval: 1m
    input_series:
      - {series: 'ville_metric_main{monitor="eta", metric="mae"}', values: 0}
      - {series: 'ville_metric_target{monitor="eta", metric="mae"}', values: 5}
      - {series: 'ville_alert_firing{monitor="eta", kind="breach"}', values: 1}
      - {series: 'ville_risk_threshold{monitor="eta"}', values: 30}
      - {series: 'ville_risk_mean{monitor="eta", range="recent"}', values: 40}
      - {series: 'ville_risk_lower_bound{monitor="eta", range="recent"}', values: 35}
      - {series: 'ville_version_alert_firing{monitor="eta", version="v2", kind="breach"}', values: 1}
      - {series: 'ville_version_risk_threshold{monitor="eta", version="v2"}', values: 30}
      - {series: 'ville_version_risk_mean{monitor="eta", version="v2", range="recent"}', values: 90}
      - {series: 'ville_version_risk_lower_bound{monitor="eta", version="v2", range="recent"}', values: 80}
      - {series: 'ville_metric_alert_firing{monitor="eta", metric="mae", kind="breach"}', values: 1}
      - {series: 'ville_metric_lower_bound{monitor="eta", metric="mae", range="recent"}', values: 6}
      - {series: 'ville_segment_metric_alert_firing{monitor="eta", metric="mae", segment="city=Oslo", kind="breach"}', values: 1}
      - {series: 'ville_segment_metric_lower_bound{monitor="eta", metric="mae", segment="city=Oslo", range="recent"}', values: 7}
      - {series: 'ville_version_metric_alert_firing{monitor="eta", metric="mae", version="v2", kind="breach"}', values: 1}
      - {series: 'ville_version_metric_lower_bound{monitor="eta", metric="mae", version="v2", range="recent"}', values: 8}
      - {series: 'ville_version_metric_upper_bound{monitor="eta", metric="mae", version="v2", range="recent"}', values: 9}
    alert_rule_test:
      - eval_time: 0m
        alertname: VilleBreached
        exp_alerts:
          - exp_labels: {severity: critical, monitor: eta, kind: breach}
            exp_annotations:
              <<: *breached
              summary: eta is proven worse than its threshold of 30. Its recent mean loss is 40, and its true risk at least 35.
          - exp_labels: {severity: critical, monitor: eta, version: v2, kind: breach}
            exp_annotations:
              <<: *breached
              summary: eta (version v2) is proven worse than its threshold of 30. Its recent mean loss is 90, and its true risk at least 80.
          - exp_labels: {severity: critical, monitor: eta, metric: mae, kind: breach}
            exp_annotations:
              <<: *breached
              summary: "eta is proven to miss its target: mae is at least 6; the target is 5."
          - exp_labels: {severity: critical, monitor: eta, metric: mae, segment: city=Oslo, kind: breach}
            exp_annotations:
              <<: *breached
              summary: "eta (city=Oslo) is proven to miss its target: mae is at least 7; the target is 5."
          - exp_labels: {severity: critical, monitor: eta, metric: mae, version: v2, kind: breach}
            exp_annotations:
              <<: *breached
              summary: "eta (version v2) is proven to miss its target: mae is between 8 and 9; the target is 5."

  - name: a version's burn pages during another metric's breach, is held through a restart, and ends when it is retired
    interval: 1m
    input_series:
      - {series: 'ville_epoch{monitor="fraud"}', values: 0 0 stale _ 0 0 stale}
      - {series: 'ville_metric_main{monitor="fraud", metric="recall"}', values: 1 1 stale _ 1 1 stale}
      - {series: 'ville_version_metric_alert_firing{monitor="fraud", metric="f1", version="v1", kind="breach"}', values: 1 1 stale _ 1 stale}
      - {series: 'ville_version_alert_firing{monitor="fraud", version="v1", kind="burn"}', values: _ 1 stale _ 1 stale}
      - {series: 'ville_version_metric_alert_firing{monitor="fraud", metric="recall", version="v1", kind="burn"}', values: _ 1 stale _ 1 stale}
      - {series: 'ville_version_metric_lower_bound{monitor="fraud", metric="recall", version="v1", range="recent"}', values: 0.61x4}
      - {series: 'ville_version_metric_upper_bound{monitor="fraud", metric="recall", version="v1", range="recent"}', values: 0.68x4}
      - {series: 'ville_metric_target{monitor="fraud", metric="recall"}', values: 0.65x4}
    alert_rule_test:
      - eval_time: 1m
        alertname: VilleBurning
        exp_alerts: &burning
          - exp_labels: {severity: critical, monitor: fraud, metric: recall, version: v1, kind: burn}
            exp_annotations:
              summary: >-
                fraud (version v1) has missed its target for long enough to use up its allowance. Over the recent samples as a whole,
                recall is between 0.61 and 0.68; the target is 0.65.
              description: The rise is proven, though the recent mean is slow to show it. Find what changed, or roll back.
              runbook_url: docs/alerts.md#villeburning
      - {eval_time: 3m, alertname: VilleBurning, exp_alerts: *burning}
      - {eval_time: 5m, alertname: VilleBurning, exp_alerts: []}
      - {eval_time: 5m, alertname: VilleBreached, exp_alerts: []}
      - {eval_time: 7m, alertname: VilleBurning, exp_alerts: []}

  - name: a metric warns as a monitor does, and a version as a segment does
    interval: 1m
    input_series:
      - {series: 'ville_metric_alert_firing{monitor="eta", metric="mae", kind="uncertified"}', values: 1x10}
      - {series: 'ville_metric_alert_firing{monitor="eta", metric="mae", kind="spike"}', values: 1x10}
      - {series: 'ville_version_alert_firing{monitor="eta", version="v2", kind="spike"}', values: 1x10}
      - {series: 'ville_version_metric_alert_firing{monitor="eta", metric="mae", version="v2", kind="uncertified"}', values: 1x10}
      - {series: 'ville_segment_metric_alert_firing{monitor="eta", metric="mae", segment="city=Oslo", kind="uncertified"}', values: 1x10}
      - {series: 'ville_version_metric_alert_firing{monitor="eta", metric="mae", version="v2", kind="assumption"}', values: 1x10}
      - {series: 'ville_version_metric_value{monitor="eta", metric="mae", version="v2", range="recent"}', values: 12x10}
      - {series: 'ville_metric_value{monitor="eta", metric="mae", range="recent"}', values: 4.8x10}
      - {series: 'ville_metric_lower_bound{monitor="eta", metric="mae", range="recent"}', values: 4.2x10}
      - {series: 'ville_metric_upper_bound{monitor="eta", metric="mae", range="recent"}', values: 5.5x10}
      - {series: 'ville_metric_target{monitor="eta", metric="mae"}', values: 5x10}
    alert_rule_test:
      - eval_time: 10m
        alertname: VilleUncertified
        exp_alerts:
          - exp_labels: {severity: warning, monitor: eta, metric: mae, kind: uncertified}
            exp_annotations:
              summary: "eta is not proven to meet its target: mae is between 4.2 and 5.5; the target is 5."
              description: The model is near or over its threshold, or the window is too small to tell.
              runbook_url: docs/alerts.md#villeuncertified
      - eval_time: 0m
        alertname: VilleSpike
        exp_alerts:
          - exp_labels: {severity: warning, monitor: eta, metric: mae, kind: spike}
            exp_annotations:
              summary: "eta has missed its target for a while: its recent mae is 4.8; the target is 5."
              description: An early warning. If the rise lasts, a breach follows.
              runbook_url: docs/alerts.md#villespike
      - eval_time: 0m
        alertname: VilleAssumptionBroken
        exp_alerts:
          - exp_labels: {severity: warning, monitor: eta, metric: mae, version: v2, kind: assumption}
            exp_annotations:
              summary: eta (version v2) has larger losses than its max-loss or rms-limit allows. Its recent mae is 12.
              description: It cannot be certified while this lasts. Breaches are still detected.
              runbook_url: docs/alerts.md#villeassumptionbroken

  - name: a doubt warns once, for the metric, the own loss or the version that has it
    interval: 1m
    input_series:
      - {series: 'ville_metric_main{monitor="fraud", metric="auc"}', values: 0x10}
      - {series: 'ville_verdict{monitor="fraud", verdict="doubtful"}', values: 1x10}
      - {series: 'ville_metric_verdict{monitor="fraud", metric="auc", verdict="doubtful"}', values: 1x10}
      - {series: 'ville_metric_alert_firing{monitor="fraud", metric="auc", kind="doubt"}', values: 1x10}
      - {series: 'ville_holes{monitor="fraud"}', values: 0x10}
      - {series: 'ville_metric_holes{monitor="fraud", metric="auc"}', values: 700x10}
      - {series: 'ville_version_alert_firing{monitor="fraud", version="v2", kind="doubt"}', values: 1x10}
      - {series: 'ville_version_holes{monitor="fraud", version="v2"}', values: 40x10}
      - {series: 'ville_metric_main{monitor="stuck", metric="auc"}', values: 0x10}
      - {series: 'ville_loss_verdict{monitor="stuck", verdict="doubtful"}', values: 1x10}
      - {series: 'ville_metric_verdict{monitor="stuck", metric="auc", verdict="doubtful"}', values: 1x10}
      - {series: 'ville_holes{monitor="stuck"}', values: 0x10}
      - {series: 'ville_metric_holes{monitor="stuck", metric="auc"}', values: 1x10}
      - {series: 'ville_backlog_seconds{monitor="stuck"}', values: 900x10}
    alert_rule_test:
      - eval_time: 10m
        alertname: VilleDoubtful
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud, metric: auc}
            exp_annotations:
              <<: &doubtful
                description: A bad model could hide in what the bounds leave out. The monitor's status gives the reasons.
                runbook_url: docs/alerts.md#villedoubtful
              summary: "fraud looks fine in auc, on evidence that cannot be relied on. Holes among its recent samples: 700."
          - exp_labels: {severity: warning, monitor: fraud, version: v2}
            exp_annotations:
              <<: *doubtful
              summary: "fraud (version v2) looks fine, on evidence that cannot be relied on. Holes among its recent samples: 40."
          - exp_labels: {severity: warning, monitor: stuck}
            exp_annotations:
              <<: *doubtful
              summary: "stuck looks fine, on evidence that cannot be relied on. Holes among its recent samples: 0. It is 15m 0s behind its input."
          - exp_labels: {severity: warning, monitor: stuck, metric: auc}
            exp_annotations:
              <<: *doubtful
              summary: "stuck looks fine in auc, on evidence that cannot be relied on. Holes among its recent samples: 1. It is 15m 0s behind its input."

  - name: an outlook warns as an estimate, says whether labels have checked it or shown it to be off, and outlasts a restart
    interval: 1m
    input_series:
      - {series: 'ville_epoch{monitor="hotel"}', values: 0 0 0 0 stale 0}
      - {series: 'ville_outlook_alert_firing{monitor="hotel", kind="outlook"}', values: 0 1 1 1 stale 0}
      - {series: 'ville_outlook{monitor="hotel"}', values: 0.285x3 stale}
      - {series: 'ville_outlook_predictions{monitor="hotel"}', values: 5000x3 stale}
      - {series: 'ville_outlook_error_upper_bound{monitor="hotel"}', values: _ _ 0.01 -0.05 stale}
      - {series: 'ville_outlook_off{monitor="hotel"}', values: 0 0 0 1 stale}
      - {series: 'ville_risk_threshold{monitor="hotel"}', values: 0.2x3 stale}
    alert_rule_test:
      - {eval_time: 0m, alertname: VilleOutlook, exp_alerts: []}
      - eval_time: 1m
        alertname: VilleOutlook
        exp_alerts:
          - exp_labels: &hotel {severity: warning, monitor: hotel, kind: outlook}
            exp_annotations:
              <<: &outlook
                description: It is no proof, and changes no verdict. Look at what changed in the traffic, and get labels for some of it.
                runbook_url: docs/alerts.md#villeoutlook
              summary: >-
                An estimate puts the risk of the latest predictions of hotel at 0.285; the threshold is 0.2.
                No label has yet shown how far off it is.
      - eval_time: 2m
        alertname: VilleOutlook
        exp_alerts:
          - exp_labels: *hotel
            exp_annotations:
              <<: *outlook
              summary: An estimate puts the risk of the latest predictions of hotel at 0.285; the threshold is 0.2.
      - eval_time: 3m
        alertname: VilleOutlook
        exp_alerts:
          - exp_labels: *hotel
            exp_annotations:
              <<: *outlook
              summary: >-
                An estimate puts the risk of the latest predictions of hotel at 0.285; the threshold is 0.2.
                Labels have shown that the estimate is off: do not rely on it.
      - eval_time: 4m
        alertname: VilleOutlook
        exp_alerts:
          - exp_labels: *hotel
            exp_annotations:
              <<: *outlook
              summary: An estimate puts the risk of the latest predictions of hotel at unknown; the threshold is unknown.
      - {eval_time: 5m, alertname: VilleOutlook, exp_alerts: []}

  - name: the outlooks of a first metric and of its version warn once each, in the metric's units
    interval: 1m
    input_series:
      - {series: 'ville_metric_main{monitor="hotel", metric="recall"}', values: 1}
      - {series: 'ville_metric_target{monitor="hotel", metric="recall"}', values: 0.65}
      - {series: 'ville_outlook_alert_firing{monitor="hotel", kind="outlook"}', values: 1}
      - {series: 'ville_outlook{monitor="hotel"}', values: 0.4}
      - {series: 'ville_metric_alert_firing{monitor="hotel", metric="recall", kind="outlook"}', values: 1}
      - {series: 'ville_metric_outlook{monitor="hotel", metric="recall"}', values: 0.6}
      - {series: 'ville_metric_outlook_predictions{monitor="hotel", metric="recall"}', values: 5000}
      - {series: 'ville_metric_outlook_risk_error_upper_bound{monitor="hotel", metric="recall"}', values: 0.01}
      - {series: 'ville_version_metric_alert_firing{monitor="hotel", metric="recall", version="v2", kind="outlook"}', values: 1}
      - {series: 'ville_version_metric_outlook{monitor="hotel", metric="recall", version="v2"}', values: 0.3}
      - {series: 'ville_version_metric_outlook_predictions{monitor="hotel", metric="recall", version="v2"}', values: 1200}
    alert_rule_test:
      - eval_time: 0m
        alertname: VilleOutlook
        exp_alerts:
          - exp_labels: {severity: warning, monitor: hotel, metric: recall, kind: outlook}
            exp_annotations:
              <<: *outlook
              summary: An estimate puts the recall of the latest predictions of hotel at 0.6; the target is 0.65.
          - exp_labels: {severity: warning, monitor: hotel, metric: recall, version: v2, kind: outlook}
            exp_annotations:
              <<: *outlook
              summary: >-
                An estimate puts the recall of the latest predictions of hotel (version v2) at 0.3; the target is 0.65.
                No label has yet shown how far off it is.

  - name: a monitor that has only an outlook is told so once, and its coverage counts from its first label
    interval: 2m
    input_series:
      - {series: 'ville_alert_firing{monitor="judged", kind="stale"}', values: 1x17}
      - {series: 'ville_outlook_predictions{monitor="judged"}', values: 5000x17}
      - {series: 'ville_unlabelled_total{monitor="judged"}', values: 0+1000x17}
      - {series: 'ville_samples_total{monitor="judged"}', values: 0x17}
      - {series: 'ville_excluded_total{monitor="judged"}', values: 0x17}
      - {series: 'ville_unscored_total{monitor="judged"}', values: 0x17}
      - {series: 'ville_unasked_total{monitor="judged"}', values: 0x17}
      - {series: 'ville_earlier_epoch_total{monitor="judged"}', values: 0x17}
      - {series: 'ville_last_sample_timestamp_seconds{monitor="judged"}', values: _x17 2040}
    alert_rule_test:
      - eval_time: 0m
        alertname: VilleLabelsStopped
        exp_alerts:
          - exp_labels: {severity: warning, monitor: judged, kind: stale}
            exp_annotations:
              summary: judged has had no labelled sample yet, so nothing checks its outlook, which is an estimate.
              description: Its figures are about old samples, and a breach would go unseen. Check the producers.
              runbook_url: docs/alerts.md#villelabelsstopped
      - {eval_time: 32m, alertname: VilleLabelCoverageLow, exp_alerts: []}
    promql_expr_test:
      - expr: count(ALERTS{alertname="VilleLabelCoverageLow", alertstate="pending"})
        eval_time: 34m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a target's own label named version costs a plain monitor neither its alerts nor their figures
    interval: 1m
    input_series:
      - {series: 'ville_alert_firing{monitor="fraud", version="1.0", kind="spike"}', values: 1}
      - {series: 'ville_risk_threshold{monitor="fraud", version="1.0"}', values: 0.1}
      - {series: 'ville_risk_mean{monitor="fraud", version="1.0", range="recent"}', values: 0.08}
    alert_rule_test:
      - eval_time: 0m
        alertname: VilleSpike
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud, version: "1.0", kind: spike}
            exp_annotations:
              summary: fraud (version 1.0) has had a run of losses above its threshold of 0.1. Its recent mean loss is 0.08.
              description: An early warning. If the rise lasts, a breach follows.
              runbook_url: docs/alerts.md#villespike

  - name: a version that predicts and gets no labels warns once, whether or not the monitor's own series is a metric's
    interval: 1m
    input_series:
      - {series: 'ville_version_alert_firing{monitor="plain", version="2", kind="stale"}', values: 1 0}
      - {series: 'ville_metric_main{monitor="fraud", metric="recall"}', values: 1 1}
      - {series: 'ville_version_alert_firing{monitor="fraud", version="7", kind="stale"}', values: 1 0}
      - {series: 'ville_version_metric_alert_firing{monitor="fraud", version="7", metric="recall", kind="stale"}', values: 1 0}
      - {series: 'ville_alert_firing{monitor="silent", kind="stale"}', values: 1 0}
      - {series: 'ville_epoch{monitor="plain"}', values: 0 0}
      - {series: 'ville_epoch{monitor="fraud"}', values: 0 0}
    alert_rule_test:
      - eval_time: 0m
        alertname: VilleVersionUnlabelled
        exp_alerts:
          - exp_labels: {severity: warning, monitor: plain, version: "2"}
            exp_annotations:
              summary: Version 2 of plain still predicts, and has had no label within its stale-after.
              description: Other versions get labels, so a breach of this one would go unseen. Check its ids.
              runbook_url: docs/alerts.md#villeversionunlabelled
          - exp_labels: {severity: warning, monitor: fraud, version: "7"}
            exp_annotations:
              summary: Version 7 of fraud still predicts, and has had no label within its stale-after.
              description: Other versions get labels, so a breach of this one would go unseen. Check its ids.
              runbook_url: docs/alerts.md#villeversionunlabelled
      - {eval_time: 1m, alertname: VilleVersionUnlabelled, exp_alerts: []}
