# promtool test rules deploy/prometheus/tests/*.yml
rule_files: [../rules.yml]
evaluation_interval: 1m

tests:
  - name: a burst of rejections warns, though their counter starts above zero
    interval: 1m
    input_series:
      - {series: 'ville_records_total{monitor="fraud"}', values: 0+100x40}
      - {series: 'ville_rejected_total{monitor="fraud", reason="malformed"}', values: _x20 500x20}
    alert_rule_test:
      - {eval_time: 24m, alertname: VilleRecordsRejected, exp_alerts: []}
      - eval_time: 25m
        alertname: VilleRecordsRejected
        exp_alerts:
          - exp_labels: {severity: warning, monitor: fraud}
            exp_annotations:
              summary: 500 records of fraud were rejected in 10 minutes.
              description: The bounds leave them out. The topic of rejected records has each one, with the reason.
              runbook_url: docs/alerts.md#villerecordsrejected
      - {eval_time: 31m, alertname: VilleRecordsRejected, exp_alerts: []}

  - name: rejections that belong to no monitor warn
    interval: 1m
    input_series:
      - {series: 'ville_rejected_total{reason="malformed", instance="a"}', values: 0+1x20}
      - {series: 'ville_rejected_total{reason="malformed", instance="b"}', values: 0+2x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: VilleRecordsRejected
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 30 records of no known monitor were rejected in 10 minutes.
              description: The bounds leave them out. The topic of rejected records has each one, with the reason.
              runbook_url: docs/alerts.md#villerecordsrejected

  - name: a small share of rejections, a rollback and a move are silent
    interval: 1m
    input_series:
      - {series: 'ville_records_total{monitor="fraud", instance="a"}', values: 0+1000x19 stale}
      - {series: 'ville_rejected_total{monitor="fraud", reason="malformed", instance="a"}', values: 90000+20x10 90190+20x8 stale}
      - {series: 'ville_records_total{monitor="fraud", instance="b"}', values: _x27 27000+1000x20}
      - {series: 'ville_rejected_total{monitor="fraud", reason="malformed", instance="b"}', values: _x27 90510+20x20}
    alert_rule_test:
      - {eval_time: 19m, alertname: VilleRecordsRejected, exp_alerts: []}
      - {eval_time: 35m, alertname: VilleRecordsRejected, exp_alerts: []}
      - {eval_time: 45m, alertname: VilleRecordsRejected, exp_alerts: []}

  - name: one request that is refused for good warns for half an hour
    interval: 1m
    input_series:
      - {series: 'ville_ingest_refused_total{reason="too_large", instance="a"}', values: 0x34 1x40}
      - {series: 'ville_ingest_refused_total{reason="unauthorized", instance="a"}', values: 0x75}
    alert_rule_test:
      - {eval_time: 34m, alertname: VilleIngestRefusing, exp_alerts: []}
      - eval_time: 35m
        alertname: VilleIngestRefusing
        exp_alerts:
          - exp_labels: {severity: warning, reason: too_large}
            exp_annotations:
              summary: Ville refused about 1 HTTP requests as too_large in 30 minutes.
              description: Unless they were sent again, their samples are in no bound, and a verdict may not show it.
              runbook_url: docs/alerts.md#villeingestrefusing
      - {eval_time: 66m, alertname: VilleIngestRefusing, exp_alerts: []}

  - name: requests that may be sent again warn only when all instances together have refused ten
    interval: 1m
    input_series:
      - {series: 'ville_ingest_refused_total{reason="unavailable", instance="a"}', values: 0x34 6x10}
      - {series: 'ville_ingest_refused_total{reason="unavailable", instance="b"}', values: 0x39 6x5}
    alert_rule_test:
      - {eval_time: 39m, alertname: VilleIngestRefusing, exp_alerts: []}
      - eval_time: 40m
        alertname: VilleIngestRefusing
        exp_alerts:
          - exp_labels: {severity: warning, reason: unavailable}
            exp_annotations:
              summary: Ville refused about 12 HTTP requests as unavailable in 30 minutes.
              description: Unless they were sent again, their samples are in no bound, and a verdict may not show it.
              runbook_url: docs/alerts.md#villeingestrefusing

  - name: a lag of more than five minutes of work warns, and counts once
    interval: 1m
    input_series:
      - {series: 'ville_consumer_lag_records{topic="ville.samples", instance="a"}', values: 0x19 6000x20}
      - {series: 'ville_consumer_lag_records{topic="ville.samples", instance="b"}', values: 0x19 6000x20}
      - {series: 'ville_records_total{monitor="fraud", instance="a"}', values: 0+1000x40}
    alert_rule_test:
      - {eval_time: 29m, alertname: VilleConsumerLag, exp_alerts: []}
      - eval_time: 30m
        alertname: VilleConsumerLag
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Ville is 6000 records behind.
              description: States and alerts come late. Add instances, or find what slows them.
              runbook_url: docs/alerts.md#villeconsumerlag

  - name: the same lag is silent on a fast stream
    interval: 1m
    input_series:
      - {series: 'ville_consumer_lag_records{topic="ville.samples", instance="a"}', values: 0x19 6000x20}
      - {series: 'ville_consumer_lag_records{topic="ville.samples", instance="b"}', values: 0x19 6000x20}
      - {series: 'ville_records_total{monitor="fraud", instance="a"}', values: 0+2000x40}
    alert_rule_test:
      - {eval_time: 40m, alertname: VilleConsumerLag, exp_alerts: []}

  - name: one instance down warns, and the last one pages
    interval: 1m
    input_series:
      - {series: 'up{job="ville", instance="a"}', values: 1x4 0x30}
      - {series: 'ville_stream_state{job="ville", state="running", instance="a"}', values: 1x4 stale}
      - {series: 'up{job="ville", instance="b"}', values: 1x35}
      - {series: 'ville_stream_state{job="ville", state="running", instance="b"}', values: 1x19 0x15}
    alert_rule_test:
      - {eval_time: 14m, alertname: VilleInstanceDown, exp_alerts: []}
      - eval_time: 15m
        alertname: VilleInstanceDown
        exp_alerts:
          - exp_labels: {severity: warning, job: ville, instance: a}
            exp_annotations:
              summary: Ville's instance a is down, or its stream is not running.
              description: The other instances take over a dead one's monitors. One that is stuck may still hold some.
              runbook_url: docs/alerts.md#villeinstancedown
      - {eval_time: 24m, alertname: VilleMonitorDown, exp_alerts: []}
      - eval_time: 25m
        alertname: VilleMonitorDown
        exp_alerts: &down
          - exp_labels: {severity: critical, job: ville}
            exp_annotations:
              summary: No instance of Ville is running, so no model is watched.
              description: Samples wait in Kafka, and are processed when an instance is back.
              runbook_url: docs/alerts.md#villemonitordown

  - name: a stream that never runs warns of its instance
    interval: 1m
    input_series:
      - {series: 'up{job="ville", instance="a"}', values: 1x10}
      - {series: 'ville_stream_state{job="ville", state="running", instance="a"}', values: 0x10}
    alert_rule_test:
      - eval_time: 10m
        alertname: VilleInstanceDown
        exp_alerts:
          - exp_labels: {severity: warning, job: ville, instance: a}
            exp_annotations:
              summary: Ville's instance a is down, or its stream is not running.
              description: The other instances take over a dead one's monitors. One that is stuck may still hold some.
              runbook_url: docs/alerts.md#villeinstancedown

  - name: targets that vanish page without end, and a trainer that was never there is not missed
    interval: 1m
    input_series:
      - {series: 'up{job="ville", instance="a"}', values: 1 stale}
      - {series: 'ville_stream_state{job="ville", state="running", instance="a"}', values: 1 stale}
    alert_rule_test:
      - eval_time: 6m
        alertname: VilleMonitorDown
        exp_alerts: *down
      - eval_time: 2h
        alertname: VilleMonitorDown
        exp_alerts: *down
      - {eval_time: 2h, alertname: VilleTrainerDown, exp_alerts: []}

  - name: Kafka pages when no instance reaches it
    interval: 1m
    input_series:
      - {series: 'ville_kafka_reachable{instance="a"}', values: 0x20}
      - {series: 'ville_kafka_reachable{instance="b"}', values: 1x9 0x10}
    alert_rule_test:
      - {eval_time: 14m, alertname: VilleKafkaUnreachable, exp_alerts: []}
      - eval_time: 15m
        alertname: VilleKafkaUnreachable
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No instance of Ville gets its offsets from Kafka, so its figures may be old.
              description: The brokers are away, or a partition that Ville reads has no leader.
              runbook_url: docs/alerts.md#villekafkaunreachable

  - name: a stall pages when any instance sees it
    interval: 1m
    input_series:
      - {series: 'ville_stream_stalled{instance="a"}', values: 0x20}
      - {series: 'ville_stream_stalled{instance="b"}', values: 0x4 1x4 0x10}
    alert_rule_test:
      - {eval_time: 5m, alertname: VilleStalled, exp_alerts: []}
      - eval_time: 6m
        alertname: VilleStalled
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Records are waiting for Ville, and it has stopped making progress.
              description: The bounds of some monitors stand still. Ville's log names the record and the monitor.
              runbook_url: docs/alerts.md#villestalled
      - {eval_time: 10m, alertname: VilleStalled, exp_alerts: []}

  - name: the last trainer down warns
    interval: 1m
    input_series:
      - {series: 'up{job="ville-trainer", instance="a"}', values: 0x30}
      - {series: 'up{job="ville-trainer", instance="b"}', values: 1x14 0x15}
    alert_rule_test:
      - {eval_time: 24m, alertname: VilleTrainerDown, exp_alerts: []}
      - eval_time: 25m
        alertname: VilleTrainerDown
        exp_alerts:
          - exp_labels: {severity: warning, job: ville-trainer}
            exp_annotations:
              summary: No instance of Ville's trainer is up, so no model is retrained.
              description: Bounds and alerts go on without it.
              runbook_url: docs/alerts.md#villetrainerdown

  - name: a job that does not fit warns until one of its monitor's does
    interval: 1m
    input_series:
      - {series: 'ville_trainer_unfit{monitor="wide", limit="heap", instance="a"}', values: 0x4 1x9 0x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: VilleTrainingJobTooLarge, exp_alerts: []}
      - eval_time: 5m
        alertname: VilleTrainingJobTooLarge
        exp_alerts:
          - exp_labels: {severity: warning, monitor: wide, limit: heap}
            exp_annotations:
              summary: "wide is not retrained: its last job exceeded the trainer's limit 'heap'."
              description: The trainer's log says what the job needs. Other monitors are still retrained.
              runbook_url: docs/alerts.md#villetrainingjobtoolarge
      - {eval_time: 16m, alertname: VilleTrainingJobTooLarge, exp_alerts: []}

  - name: failed jobs warn, and skipped ones do not
    interval: 1m
    input_series:
      - {series: 'ville_trainer_jobs_total{outcome="failed"}', values: 0x69 2}
      - {series: 'ville_trainer_jobs_total{outcome="skipped"}', values: 0+1x70}
    alert_rule_test:
      - {eval_time: 69m, alertname: VilleTrainerFailing, exp_alerts: []}
      - eval_time: 70m
        alertname: VilleTrainerFailing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 2 of the trainer's jobs failed in the last hour.
              description: The trainer's log names the monitor and the cause.
              runbook_url: docs/alerts.md#villetrainerfailing
