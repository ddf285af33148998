# Ville's alerts. docs/alerts.md has a runbook for each, and the folder tests has their tests.
# Labels of the instance are dropped, so an alert stays the same alert when its monitor moves.
groups:
  - name: ville-models
    rules:
      # The incidents that stand. While no instance exports a monitor they are held, for up to an hour, so that a
      # restart neither announces a recovery nor pages a second time.
      - record: monitor:ville_alert_firing:held
        expr: |
          max without (instance, pod) (ville_alert_firing == 1)
          or (
            monitor:ville_alert_firing:held
            unless ignoring (kind, segment) max without (instance, pod) (ville_epoch)
            and ignoring (kind, segment) max without (instance, pod) (last_over_time(ville_epoch[1h]))
          )

      # The same for the incidents about losses, with those of metrics, versions and outlooks. Where the monitor's own
      # series is a metric's, its incidents are exported twice, and only the metric's are taken. That is settled before
      # they are held, or the others would come up during a restart. A retired version's incidents end at once,
      # since its monitor is still exported.
      - record: monitor:ville_incident:held
        expr: |
          max without (instance, pod) (
            (
              (
                ville_alert_firing{kind!~"certificate|stale"} == 1
                or ville_outlook_alert_firing == 1
                or ville_version_alert_firing{kind!~"spike|uncertified"} == 1
              )
              unless ignoring (kind, segment, version, metric) ville_metric_main == 1
            )
            or ville_metric_alert_firing == 1
            or ville_segment_metric_alert_firing == 1
            or ville_version_metric_alert_firing{kind!~"spike|uncertified"} == 1
          )
          or (
            monitor:ville_incident:held
            unless ignoring (kind, segment, version, metric) max without (instance, pod) (ville_epoch)
            and ignoring (kind, segment, version, metric) max without (instance, pod) (last_over_time(ville_epoch[1h]))
          )

      # A breach is already a proof, so waiting would only delay the page.
      - alert: VilleBreached
        expr: monitor:ville_incident:held{kind="breach"}
        labels:
          severity: critical
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q,version=%q,metric=%q" $labels.job $labels.namespace $labels.monitor $labels.segment $labels.version $labels.metric -}}
            {{ $labels.monitor }}{{ with $labels.segment }} ({{ . }}){{ end }}{{ with $labels.version }} (version {{ . }}){{ end }}
            {{- if $labels.metric }} is proven to miss its target:
            {{ $upper := query (printf "{__name__=~'ville_(segment_|version_)?metric_upper_bound',range='recent',%s}" $of) -}}
            {{ $labels.metric }} is {{ with query (printf "{__name__=~'ville_(segment_|version_)?metric_lower_bound',range='recent',%s}" $of) -}}
            {{ if $upper }}between{{ else }}at least{{ end }} {{ . | first | value | printf "%.4g" }}
            {{- with $upper }} and {{ . | first | value | printf "%.4g" }}{{ end }}{{ else }}unknown{{ end }}; the target is
            {{ with query (printf "ville_metric_target{job=%q,namespace=%q,monitor=%q,metric=%q}" $labels.job $labels.namespace $labels.monitor $labels.metric) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- else }} is proven worse than its threshold of
            {{ with query (printf "{__name__=~'ville_(version_)?risk_threshold',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            Its recent mean loss is
            {{ with query (printf "{__name__=~'ville_(version_)?risk_mean',range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }},
            and its true risk at least
            {{ with query (printf "{__name__=~'ville_(version_)?risk_lower_bound',range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- end }}
          description: >-
            Its recent samples were worse than the threshold allows. Find what changed, or roll back.
            {{- with query (printf "max(ville_posterior_version{job=%q,namespace=%q,monitor=%q} and ville_posterior_recommended == 1)" $labels.job $labels.namespace $labels.monitor) }}
            Retrained posterior {{ . | first | value | printf "%.0f" }} is recommended: it is proven better than the served model.{{ end }}
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villebreached'

      # A burn usually fires before its breach, and resolves before it too. It is kept until both are over, and
      # Alertmanager mutes the breach meanwhile, so that one incident is one page. A burn during a breach adds none.
      - record: monitor:ville_burn:paging
        expr: |
          (monitor:ville_incident:held{kind="burn"} unless ignoring (kind) monitor:ville_incident:held{kind="breach"})
          or (monitor:ville_burn:paging and ignoring (kind) monitor:ville_incident:held{kind=~"burn|breach"})

      - alert: VilleBurning
        expr: monitor:ville_burn:paging
        labels:
          severity: critical
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q,version=%q,metric=%q" $labels.job $labels.namespace $labels.monitor $labels.segment $labels.version $labels.metric -}}
            {{ $labels.monitor }}{{ with $labels.segment }} ({{ . }}){{ end }}{{ with $labels.version }} (version {{ . }}){{ end }}
            {{- if $labels.metric }} has missed its target for long enough to use up its allowance. Over the recent samples as a whole,
            {{ $upper := query (printf "{__name__=~'ville_(segment_|version_)?metric_upper_bound',range='recent',%s}" $of) -}}
            {{ $labels.metric }} is {{ with query (printf "{__name__=~'ville_(segment_|version_)?metric_lower_bound',range='recent',%s}" $of) -}}
            {{ if $upper }}between{{ else }}at least{{ end }} {{ . | first | value | printf "%.4g" }}
            {{- with $upper }} and {{ . | first | value | printf "%.4g" }}{{ end }}{{ else }}unknown{{ end }}; the target is
            {{ with query (printf "ville_metric_target{job=%q,namespace=%q,monitor=%q,metric=%q}" $labels.job $labels.namespace $labels.monitor $labels.metric) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- else }} has run above its threshold of
            {{ with query (printf "{__name__=~'ville_(version_)?risk_threshold',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}
            for long enough to use up its allowance of
            {{ with query (printf "{__name__=~'ville_(version_)?allowance',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            Its recent mean loss is
            {{ with query (printf "{__name__=~'ville_(version_)?risk_mean',range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- end }}
          description: >-
            The rise is proven, though the recent mean is slow to show it. Find what changed, or roll back.
            {{- with query (printf "max(ville_posterior_version{job=%q,namespace=%q,monitor=%q} and ville_posterior_recommended == 1)" $labels.job $labels.namespace $labels.monitor) }}
            Retrained posterior {{ . | first | value | printf "%.0f" }} is recommended: it is proven better than the served model.{{ end }}
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeburning'

      # A monitor that is stuck behind a backlog raises no incident, but its verdict is judged at each scrape. With
      # metrics that verdict is the worst one's, so their own are read in its place.
      - alert: VilleDoubtful
        expr: |
          max without (kind) (monitor:ville_incident:held{kind="doubt"})
          or max without (instance, pod, verdict) (
            (ville_verdict{verdict="doubtful", segment=""} == 1 unless ignoring (verdict, metric) ville_metric_main)
            or ville_loss_verdict{verdict="doubtful"} == 1
            or ville_metric_verdict{verdict="doubtful"} == 1
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q,version=%q,metric=%q" $labels.job $labels.namespace $labels.monitor $labels.segment $labels.version $labels.metric -}}
            {{ $labels.monitor }}{{ with $labels.segment }} ({{ . }}){{ end }}{{ with $labels.version }} (version {{ . }}){{ end }}
            looks fine{{ with $labels.metric }} in {{ . }}{{ end }}, on evidence that cannot be relied on. Holes among its recent samples:
            {{ with query (printf "{__name__=~'ville_(segment_|version_)?(metric_)?holes',%s}" $of) }}{{ . | first | value | printf "%.0f" }}{{ else }}unknown{{ end }}.
            {{- with query (printf "ville_backlog_seconds{job=%q,namespace=%q,monitor=%q,segment=%q} > 300" $labels.job $labels.namespace $labels.monitor $labels.segment) }}
            It is {{ . | first | value | humanizeDuration }} behind its input.{{ end }}
          description: A bad model could hide in what the bounds leave out. The monitor's status gives the reasons.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villedoubtful'

      - alert: VilleUncertified
        expr: monitor:ville_incident:held{kind="uncertified", segment=""}
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q,version=%q,metric=%q" $labels.job $labels.namespace $labels.monitor $labels.segment $labels.version $labels.metric -}}
            {{ $labels.monitor }}{{ with $labels.segment }} ({{ . }}){{ end }}{{ with $labels.version }} (version {{ . }}){{ end }}
            {{- if $labels.metric }} is not proven to meet its target:
            {{ $upper := query (printf "{__name__=~'ville_(segment_|version_)?metric_upper_bound',range='recent',%s}" $of) -}}
            {{ $labels.metric }} is {{ with query (printf "{__name__=~'ville_(segment_|version_)?metric_lower_bound',range='recent',%s}" $of) -}}
            {{ if $upper }}between{{ else }}at least{{ end }} {{ . | first | value | printf "%.4g" }}
            {{- with $upper }} and {{ . | first | value | printf "%.4g" }}{{ end }}{{ else }}unknown{{ end }}; the target is
            {{ with query (printf "ville_metric_target{job=%q,namespace=%q,monitor=%q,metric=%q}" $labels.job $labels.namespace $labels.monitor $labels.metric) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- else }} is not proven to be within its threshold of
            {{ with query (printf "{__name__=~'ville_(version_)?risk_threshold',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            Its recent mean loss is
            {{ with query (printf "{__name__=~'ville_(version_)?risk_mean',range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }},
            and its upper bound
            {{ with query (printf "{__name__=~'ville_(version_)?risk_upper_bound',range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- end }}
          description: The model is near or over its threshold, or the window is too small to tell.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeuncertified'

      - alert: VilleSpike
        expr: monitor:ville_incident:held{kind="spike", segment=""}
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q,version=%q,metric=%q" $labels.job $labels.namespace $labels.monitor $labels.segment $labels.version $labels.metric -}}
            {{ $labels.monitor }}{{ with $labels.segment }} ({{ . }}){{ end }}{{ with $labels.version }} (version {{ . }}){{ end }}
            {{- if $labels.metric }} has missed its target for a while: its recent {{ $labels.metric }} is
            {{ with query (printf "{__name__=~'ville_(segment_|version_)?metric_value',range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}; the target is
            {{ with query (printf "ville_metric_target{job=%q,namespace=%q,monitor=%q,metric=%q}" $labels.job $labels.namespace $labels.monitor $labels.metric) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- else }} has had a run of losses above its threshold of
            {{ with query (printf "{__name__=~'ville_(version_)?risk_threshold',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            Its recent mean loss is
            {{ with query (printf "{__name__=~'ville_(version_)?risk_mean',range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- end }}
          description: An early warning. If the rise lasts, a breach follows.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villespike'

      # The monitor has already waited for a whole block of predictions.
      - alert: VilleOutlook
        expr: monitor:ville_incident:held{kind="outlook"}
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q,version=%q,metric=%q" $labels.job $labels.namespace $labels.monitor $labels.segment $labels.version $labels.metric -}}
            An estimate puts the {{ or $labels.metric "risk" }} of the latest predictions of
            {{ $labels.monitor }}{{ with $labels.segment }} ({{ . }}){{ end }}{{ with $labels.version }} (version {{ . }}){{ end }} at
            {{ with query (printf "{__name__=~'ville_(version_)?(metric_)?outlook',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }};
            {{- if $labels.metric }} the target is
            {{ with query (printf "ville_metric_target{job=%q,namespace=%q,monitor=%q,metric=%q}" $labels.job $labels.namespace $labels.monitor $labels.metric) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- else }} the threshold is
            {{ with query (printf "{__name__=~'ville_(version_)?risk_threshold',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- end }}
            {{- if query (printf "{__name__=~'ville_(version_)?(metric_)?outlook_off',%s} == 1" $of) }} Labels have shown that the estimate is off: do not rely on it.
            {{- else if query (printf "{__name__=~'ville_(version_)?(metric_)?outlook_predictions',%s} unless {__name__=~'ville_(version_)?(metric_outlook_risk|outlook)_error_upper_bound',%s}" $of $of) }}
            No label has yet shown how far off it is.{{ end }}
          description: It is no proof, and changes no verdict. Look at what changed in the traffic, and get labels for some of it.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeoutlook'

      # A first certificate rests on few samples, and is loose.
      - alert: VilleCertificateOverThreshold
        expr: |
          monitor:ville_alert_firing:held{kind="certificate"}
          unless ignoring (kind) max without (instance, pod, state) (ville_state{state="warming_up"} == 1)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q" $labels.job $labels.namespace $labels.monitor $labels.segment -}}
            The retrained model of {{ $labels.monitor }} has a certificate of
            {{ with query (printf "ville_posterior_certificate{age='0',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }},
            against a threshold of
            {{ with query (printf "ville_risk_threshold{%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
          description: Do not deploy that retrained model. This says nothing about the model that you serve.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villecertificateoverthreshold'

      # A breach is usually paged before any posterior has proven itself, so this follows it.
      - alert: VillePosteriorRecommended
        expr: |
          max without (instance, pod, age) (ville_posterior_recommended == 1)
          and on (job, namespace, monitor) monitor:ville_incident:held{kind=~"breach|burn"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A retrained model of {{ $labels.monitor }} is proven better than the served one, which is in breach.
          description: The monitor's status names the posterior, and ville export writes it as ONNX.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeposteriorrecommended'

      - alert: VilleAssumptionBroken
        expr: monitor:ville_incident:held{kind="assumption"}
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q,version=%q,metric=%q" $labels.job $labels.namespace $labels.monitor $labels.segment $labels.version $labels.metric -}}
            {{ $labels.monitor }}{{ with $labels.segment }} ({{ . }}){{ end }}{{ with $labels.version }} (version {{ . }}){{ end }} has larger losses than its max-loss or rms-limit allows.
            {{- if $labels.metric }} Its recent {{ $labels.metric }} is
            {{ with query (printf "{__name__=~'ville_(segment_|version_)?metric_value',range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- else }} Its recent mean loss is
            {{ with query (printf "{__name__=~'ville_(version_)?risk_mean',range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
            {{- end }}
          description: It cannot be certified while this lasts. Breaches are still detected.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeassumptionbroken'

      - alert: VilleLabelsStopped
        expr: monitor:ville_alert_firing:held{kind="stale"}
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q" $labels.job $labels.namespace $labels.monitor $labels.segment -}}
            {{ $labels.monitor }} has had no labelled sample
            {{ with query (printf "floor(time() - ville_last_sample_timestamp_seconds{%s})" $of) -}}
            for {{ . | first | value | humanizeDuration }}{{ else }}
            {{- if query (printf "ville_outlook_predictions{%s}" $of) }}yet, so nothing checks its outlook, which is an estimate
            {{- else }}within its stale-after{{ end }}{{ end }}.
          description: Its figures are about old samples, and a breach would go unseen. Check the producers.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villelabelsstopped'

      - alert: VilleVersionUnlabelled
        expr: max without (kind, metric) (monitor:ville_incident:held{kind="stale"})
        labels:
          severity: warning
        annotations:
          summary: Version {{ $labels.version }} of {{ $labels.monitor }} still predicts, and has had no label within its stale-after.
          description: Other versions get labels, so a breach of this one would go unseen. Check its ids.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeversionunlabelled'

      - alert: VilleClassMismatch
        expr: max without (instance, pod) (ville_class_mismatch) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $of := printf "job=%q,namespace=%q,monitor=%q,segment=%q" $labels.job $labels.namespace $labels.monitor $labels.segment -}}
            The predictions and labels of {{ $labels.monitor }} share no class. Its recent mean loss is
            {{ with query (printf "ville_risk_mean{range='recent',%s}" $of) }}{{ . | first | value | printf "%.4g" }}{{ else }}unknown{{ end }}.
          description: They are probably spelled differently, so that every prediction counts as wrong.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeclassmismatch'

      - alert: VilleInputMisread
        expr: max without (instance, pod) (ville_input_warning - ville_class_mismatch) == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The input of {{ $labels.monitor }} looks misread.
          description: Its figures may be wrong. The command ville status names the likely cause, and the setting that mends it.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeinputmisread'

  # Labels often come in batches, so these rules look at a day. As in the next group, they subtract earlier counts.
  - name: ville-labels
    interval: 2m
    rules:
      - record: monitor:ville_predictions:count
        expr: max without (instance, pod) (ville_predictions_total)
      - record: monitor:ville_labelled:count
        expr: max without (instance, pod) (ville_labelled_total)
      - record: monitor:ville_unlabelled:count
        expr: max without (instance, pod) (ville_unlabelled_total)
      - record: monitor:ville_late:count
        expr: max without (instance, pod) (ville_late_total)
      # Samples that the monitor could deal with. A default label or a worst case puts an unlabelled one here too.
      - record: monitor:ville_accounted:count
        expr: |
          max without (instance, pod) (
            ville_samples_total{segment=""} + ville_excluded_total + ville_unscored_total + ville_unasked_total + ville_earlier_epoch_total
          )
      - record: monitor:ville_predictions:increase1d
        expr: monitor:ville_predictions:count - min_over_time(monitor:ville_predictions:count[1d])
      - record: monitor:ville_labelled:increase1d
        expr: monitor:ville_labelled:count - min_over_time(monitor:ville_labelled:count[1d])
      - record: monitor:ville_unlabelled:increase1d
        expr: monitor:ville_unlabelled:count - min_over_time(monitor:ville_unlabelled:count[1d])
      - record: monitor:ville_late:increase1d
        expr: monitor:ville_late:count - min_over_time(monitor:ville_late:count[1d])
      - record: monitor:ville_accounted:increase1d
        expr: monitor:ville_accounted:count - min_over_time(monitor:ville_accounted:count[1d])

      - alert: VilleLabelsLate
        expr: |
          monitor:ville_late:increase1d / (monitor:ville_late:increase1d + monitor:ville_labelled:increase1d) > 0.05
          and monitor:ville_late:increase1d >= 10
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the last day's labels of {{ $labels.monitor }} came after their prediction's wait.
          description: They are in no bound. Raise the labels' wait, or find what delays them.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villelabelslate'

      # Predictions that still wait are in neither side of the share, so slow labels do not lower it. Between two batches
      # of labels it is 0, which the first unless tells from a true lack: few predictions give up, against those that come.
      # A monitor that has an outlook and never had a label has no bounds to mislead, and VilleLabelsStopped speaks for it.
      - alert: VilleLabelCoverageLow
        expr: |
          monitor:ville_accounted:increase1d
            / (monitor:ville_unlabelled:increase1d + (monitor:ville_labelled:increase1d or monitor:ville_accounted:increase1d)) < 0.5
          and monitor:ville_unlabelled:increase1d >= 100
          unless monitor:ville_unlabelled:increase1d <= 0.5 * monitor:ville_predictions:increase1d
          unless max without (instance, pod) (ville_outlook_predictions unless ville_last_sample_timestamp_seconds)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: >-
            Only {{ $value | humanizePercentage }} of the last day's samples of {{ $labels.monitor }} got a label in time.
          description: The bounds leave out the rest. If those are the hard cases, the model looks better than it is.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villelabelcoveragelow'

  - name: ville-pipeline
    rules:
      # Counts follow their monitor between instances, fall a little when a transaction aborts, and start above zero.
      # increase() misreads all three, so the rules below subtract earlier counts. Records of no monitor are counted
      # by partition, so their instances add up.
      - record: monitor:ville_records:count
        expr: max without (instance, pod) (ville_records_total)
      - record: monitor:ville_rejected:count
        expr: |
          sum without (reason) (max without (instance, pod) (ville_rejected_total{monitor!=""}))
          or sum without (instance, pod, reason) (ville_rejected_total{monitor=""})
          or 0 * monitor:ville_records:count
      - record: monitor:ville_records:increase10m
        expr: clamp_min(monitor:ville_records:count - max_over_time(monitor:ville_records:count[1h] offset 10m), 0)
      - record: monitor:ville_rejected:increase10m
        expr: clamp_min(monitor:ville_rejected:count - max_over_time(monitor:ville_rejected:count[1h] offset 10m), 0)

      - alert: VilleRecordsRejected
        expr: |
          monitor:ville_rejected:increase10m >= 10
          unless monitor:ville_rejected:increase10m <= 0.05 * (monitor:ville_rejected:increase10m + monitor:ville_records:increase10m)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ printf "%.0f" $value }} records of {{ or $labels.monitor "no known monitor" }} were rejected in 10 minutes.
          description: The bounds leave them out. The topic of rejected records has each one, with the reason.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villerecordsrejected'

      # One request may hold a day's samples. A few that may simply be sent again are usual during a restart.
      - alert: VilleIngestRefusing
        expr: |
          sum without (instance, pod) (increase(ville_ingest_refused_total{reason!~"rate|busy|unavailable|incomplete"}[30m])) > 0
          or sum without (instance, pod) (increase(ville_ingest_refused_total[30m])) >= 10
        labels:
          severity: warning
        annotations:
          summary: >-
            Ville refused about {{ printf "%.0f" $value }} HTTP requests as {{ $labels.reason }} in 30 minutes.
          description: Unless they were sent again, their samples are in no bound, and a verdict may not show it.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeingestrefusing'

      # More than five minutes of work, at the pace of the last ten.
      - alert: VilleConsumerLag
        expr: |
          sum without (topic) (max without (instance, pod) (ville_consumer_lag_records)) > 1000
          unless sum without (topic) (max without (instance, pod) (ville_consumer_lag_records))
            <= sum without (monitor) (monitor:ville_records:increase10m) / 2
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            Ville is {{ printf "%.0f" $value }} records behind.
          description: States and alerts come late. Add instances, or find what slows them.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeconsumerlag'

      - alert: VilleMonitorDown
        expr: |
          (
            group without (instance, pod) (last_over_time(up{job="ville"}[1h]))
            unless max without (instance, pod, state) (ville_stream_state{state="running"}) == 1
          )
          or absent_over_time(up{job="ville"}[1h])
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: >-
            No instance of Ville is running, so no model is watched.
          description: Samples wait in Kafka, and are processed when an instance is back.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villemonitordown'

      - alert: VilleInstanceDown
        expr: up{job="ville"} == 0 or max without (state) (ville_stream_state{state="running"}) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            Ville's instance {{ or $labels.pod $labels.instance }} is down, or its stream is not running.
          description: The other instances take over a dead one's monitors. One that is stuck may still hold some.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villeinstancedown'

      - alert: VilleKafkaUnreachable
        expr: max without (instance, pod) (ville_kafka_reachable) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: >-
            No instance of Ville gets its offsets from Kafka, so its figures may be old.
          description: The brokers are away, or a partition that Ville reads has no leader.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villekafkaunreachable'

      - alert: VilleStalled
        expr: max without (instance, pod) (ville_stream_stalled) == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Records are waiting for Ville, and it has stopped making progress.
          description: The bounds of some monitors stand still. Ville's log names the record and the monitor.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villestalled'

      # The trainer is optional: with no such job this stays silent.
      - alert: VilleTrainerDown
        expr: max without (instance, pod) (up{job="ville-trainer"}) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            No instance of Ville's trainer is up, so no model is retrained.
          description: Bounds and alerts go on without it.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villetrainerdown'

      - alert: VilleTrainingJobTooLarge
        expr: max without (instance, pod) (ville_trainer_unfit) == 1
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.monitor }} is not retrained: its last job exceeded the trainer's limit '{{ $labels.limit }}'.
          description: The trainer's log says what the job needs. Other monitors are still retrained.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villetrainingjobtoolarge'

      - alert: VilleTrainerFailing
        expr: sum without (instance, pod, outcome) (increase(ville_trainer_jobs_total{outcome="failed"}[1h])) > 0
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ printf "%.0f" $value }} of the trainer's jobs failed in the last hour.
          description: The trainer's log names the monitor and the cause.
          runbook_url: '{{ or $externalLabels.ville_docs "docs" }}/alerts.md#villetrainerfailing'
