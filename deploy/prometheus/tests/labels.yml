# promtool test rules deploy/prometheus/tests/*.yml
rule_files: [../rules.yml]
evaluation_interval: 2m

tests:
  - name: a tenth of the labels coming late warns; a few do not, nor do old ones that move to another instance
    interval: 4m
    input_series:
      - {series: 'ville_labelled_total{monitor="fraud"}', values: 0+90x15}
      - {series: 'ville_late_total{monitor="fraud"}', values: 0+10x15}
      - {series: 'ville_labelled_total{monitor="few"}', values: 0+1000x15}
      - {series: 'ville_late_total{monitor="few"}', values: 0+10x15}
      - {series: 'ville_labelled_total{monitor="moved", instance="a"}', values: 500+100x2 stale}
      - {series: 'ville_late_total{monitor="moved", instance="a"}', values: 9000x2 stale}
      - {series: 'ville_labelled_total{monitor="moved", instance="b"}', values: _x4 900+100x11}
      - {series: 'ville_late_total{monitor="moved", instance="b"}', values: _x4 8999x11}
    alert_rule_test:
      - {eval_time: 32m, alertname: VilleLabelsLate, exp_alerts: []}
      - eval_time: 1h
        alertname: VilleLabelsLate
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud}
            exp_annotations:
              summary: 10% of the last day's labels of fraud came after their prediction's wait.
              description: They are in no bound. Raise the labels' wait, or find what delays them.
              runbook_url: docs/alerts.md#villelabelslate

  - name: low coverage warns by recent rates, whatever it was before, and also where labels come with their predictions
    interval: 4m
    input_series:
      - {series: 'ville_predictions_total{monitor="fraud"}', values: 900000+100x15}
      - {series: 'ville_labelled_total{monitor="fraud"}', values: 900000+20x15}
      - {series: 'ville_unlabelled_total{monitor="fraud"}', values: 0+80x15}
      - {series: 'ville_samples_total{monitor="fraud"}', values: 900000+20x15}
      - {series: 'ville_excluded_total{monitor="fraud"}', values: 0x15}
      - {series: 'ville_unscored_total{monitor="fraud"}', values: 0x15}
      - {series: 'ville_unasked_total{monitor="fraud"}', values: 0x15}
      - {series: 'ville_earlier_epoch_total{monitor="fraud"}', values: 0x15}
      - {series: 'ville_unlabelled_total{monitor="inline"}', values: 0+70x15}
      - {series: 'ville_samples_total{monitor="inline"}', values: 0+30x15}
      - {series: 'ville_excluded_total{monitor="inline"}', values: 0x15}
      - {series: 'ville_unscored_total{monitor="inline"}', values: 0x15}
      - {series: 'ville_unasked_total{monitor="inline"}', values: 0x15}
      - {series: 'ville_earlier_epoch_total{monitor="inline"}', values: 0x15}
    alert_rule_test:
      - {eval_time: 36m, alertname: VilleLabelCoverageLow, exp_alerts: []}
      - eval_time: 1h
        alertname: VilleLabelCoverageLow
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud}
            exp_annotations:
              summary: Only 20% of the last day's samples of fraud got a label in time.
              description: The bounds leave out the rest. If those are the hard cases, the model looks better than it is.
              runbook_url: docs/alerts.md#villelabelcoveragelow
          - exp_labels: {severity: warning, monitor: inline}
            exp_annotations:
              summary: Only 30% of the last day's samples of inline got a label in time.
              description: The bounds leave out the rest. If those are the hard cases, the model looks better than it is.
              runbook_url: docs/alerts.md#villelabelcoveragelow

  - name: labels that take days are not missing
    interval: 4m
    input_series:
      - {series: 'ville_predictions_total{monitor="m"}', values: 0+100x30}
      - {series: 'ville_labelled_total{monitor="m"}', values: 0x30}
      - {series: 'ville_unlabelled_total{monitor="m"}', values: 0x30}
      - {series: 'ville_samples_total{monitor="m"}', values: 0x30}
      - {series: 'ville_excluded_total{monitor="m"}', values: 0x30}
      - {series: 'ville_unscored_total{monitor="m"}', values: 0x30}
      - {series: 'ville_unasked_total{monitor="m"}', values: 0x30}
      - {series: 'ville_earlier_epoch_total{monitor="m"}', values: 0x30}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertname=~"VilleLabel.*"}[2h])', eval_time: 2h, exp_samples: []}
      - {expr: "count(monitor:ville_accounted:increase1d)", eval_time: 2h, exp_samples: [{labels: "{}", value: 1}]}

  - name: nor are labels whose next batch has yet to come
    interval: 4m
    input_series:
      - {series: 'ville_predictions_total{monitor="m"}', values: 0+100x30}
      - {series: 'ville_labelled_total{monitor="m"}', values: 5000x30}
      - {series: 'ville_unlabelled_total{monitor="m"}', values: 0+10x30}
      - {series: 'ville_samples_total{monitor="m"}', values: 5000x30}
      - {series: 'ville_excluded_total{monitor="m"}', values: 0x30}
      - {series: 'ville_unscored_total{monitor="m"}', values: 0x30}
      - {series: 'ville_unasked_total{monitor="m"}', values: 0x30}
      - {series: 'ville_earlier_epoch_total{monitor="m"}', values: 0x30}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertname=~"VilleLabel.*"}[2h])', eval_time: 2h, exp_samples: []}
      - {expr: "count(monitor:ville_accounted:increase1d)", eval_time: 2h, exp_samples: [{labels: "{}", value: 1}]}

  - name: nor are those for which silence means the default label
    interval: 4m
    input_series:
      - {series: 'ville_predictions_total{monitor="m"}', values: 0+100x30}
      - {series: 'ville_labelled_total{monitor="m"}', values: 0+1x30}
      - {series: 'ville_unlabelled_total{monitor="m"}', values: 0+99x30}
      - {series: 'ville_samples_total{monitor="m"}', values: 0+100x30}
      - {series: 'ville_excluded_total{monitor="m"}', values: 0x30}
      - {series: 'ville_unscored_total{monitor="m"}', values: 0x30}
      - {series: 'ville_unasked_total{monitor="m"}', values: 0x30}
      - {series: 'ville_earlier_epoch_total{monitor="m"}', values: 0x30}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertname=~"VilleLabel.*"}[2h])', eval_time: 2h, exp_samples: []}
      - {expr: "count(monitor:ville_accounted:increase1d)", eval_time: 2h, exp_samples: [{labels: "{}", value: 1}]}

  - name: nor are those outside a rate's condition
    interval: 4m
    input_series:
      - {series: 'ville_predictions_total{monitor="m"}', values: 0+100x30}
      - {series: 'ville_labelled_total{monitor="m"}', values: 0+1x30}
      - {series: 'ville_unlabelled_total{monitor="m"}', values: 0+99x30}
      - {series: 'ville_samples_total{monitor="m"}', values: 0+1x30}
      - {series: 'ville_excluded_total{monitor="m"}', values: 0+99x30}
      - {series: 'ville_unscored_total{monitor="m"}', values: 0x30}
      - {series: 'ville_unasked_total{monitor="m"}', values: 0x30}
      - {series: 'ville_earlier_epoch_total{monitor="m"}', values: 0x30}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertname=~"VilleLabel.*"}[2h])', eval_time: 2h, exp_samples: []}
      - {expr: "count(monitor:ville_accounted:increase1d)", eval_time: 2h, exp_samples: [{labels: "{}", value: 1}]}
