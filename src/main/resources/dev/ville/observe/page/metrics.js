// A monitor's metrics, its versions and its outlook.

const AUC_NOTE = "AUC ranks each positive against the last 1,024 negatives, so it compares samples that are near in time.";

const isAuc = (row) => row?.metric?.kind === "auc";

/** What is measured where several things are: a metric's name in a row, or the loss's. */
const figureLabel = (row) => html("span", { title: isAuc(row) && AUC_NOTE }, named(row.figure));

const verdictPill = (verdict, row) => pill(verdict, verdict === "no_threshold" ? `no ${limitName(row)}` : undefined);

const wrappedPills = (row) => html("div", { class: "wrapped" }, alertPills(row));

/** An outlook in a list. */
const estimateText = (row) => row.outlook && `${unitsOf(row).plain(row.outlook.value)}${row.outlook.off ? " (proven off)" : ""}`;

/** Under a verdict that another metric gives than the table's. */
function decidedBy({ deciding, verdict, own_verdict: own }) {
  return deciding && own !== verdict &&
    faint("by ", figureLabel(deciding), deciding.n > 0 && `: ${rowInterval(deciding)}`);
}

/** The other metrics of the same samples that give a series its verdict. */
function decidingMetrics({ status, metrics = [] }) {
  const differs = "own_verdict" in status && status.own_verdict !== status.verdict;
  return differs ? metrics.filter((row) => furtherMetric(row) !== null && row.verdict === status.verdict) : [];
}

function metricsCard({ status, metrics = [] }) {
  const here = placeOf(status);
  const estimates = metrics.some((row) => row.outlook);
  return metrics.length > 0 && card("Metrics",
    table(["Metric", "Verdict", "True value, recently", "Target", "Against the target", "Observed", estimates && "Estimate", "Samples", "Alerts", "Incidents"],
      metrics.map((row) => {
        const metric = furtherMetric(row);
        return [
          row.verdict === "unreadable" ? named(row.figure)
            : html("a", { href: linkTo({ ...here, metric }), "aria-current": metric === here.metric && "true" }, figureLabel(row)),
          verdictPill(row.verdict, row),
          rowInterval(row), unitsOf(row).exact(inUnits(row).target), gauge(row), rowObserved(row),
          estimates && (estimateText(row) ?? ""), count(row.n), wrappedPills(row), count(row.incidents),
        ];
      })),
    note("Each opens its own chart and incidents. The worst of those that have a target gives the verdict. Right of the mark is worse.",
      estimates && " An estimate is the outlook: it includes predictions without a label, and changes no verdict.",
      metrics.some(isAuc) && ` ${AUC_NOTE}`));
}

/** Such as "better than v1, v2 in recall, F1". Metrics that say the same share a line. */
function provenCell({ proven }, several) {
  const lines = new Map();
  for (const figure of new Set(proven.map(([, , each]) => each))) {
    for (const verdict of VERDICTS.keys()) {
      const rivals = proven.filter(([said, , under]) => said === verdict && under === figure).map(([, rival]) => rival);
      const key = JSON.stringify([verdict, rivals]);
      if (rivals.length > 0) lines.set(key, { verdict, rivals, figures: [...(lines.get(key)?.figures ?? []), figure] });
    }
  }
  const listed = (names) => names.map((name, place) => [place > 0 && ", ", named(name)]);
  return lines.size === 0 ? faint("nothing yet") : [...lines.values()].map(({ verdict, rivals, figures }) =>
    html("div", { class: "proven" }, html("b", { "data-state": verdict }, verdict), " than ", listed(rivals), several && [" in ", listed(figures)]));
}

/** In a version's own view, under the metric that is shown. */
function rivalsRemark(series) {
  const proven = (series.status.against ?? []).filter(({ verdict }) => VERDICTS.has(verdict));
  return proven.length > 0 && ["Each on its own traffic, its ", named(figureName(series)), " is ",
    proven.map(({ verdict, version }, place) => [place > 0 && ", ", `${VERDICTS.get(verdict)} than that of `, named(version)]), "."];
}

function versionsCard(series) {
  const { status, metrics = [], versions = [], version_count: total } = series;
  const estimates = versions.some((row) => row.outlook);
  return versions.length > 0 && card("Versions, breached and newest first",
    table(["Version", "Verdict", "Proven", `True ${shortName(series)}, recently`, "Over all its samples",
      estimates && "Estimate", "Samples", "Alerts", "Incidents"],
      versions.map((row) => [
        html("a", { href: linkTo({ ...placeOf(status), version: row.name }) }, named(row.name)),
        verdictCell(row), provenCell(row, metrics.length > 0),
        [rowInterval(row), row.n > 0 && faint(`observed ${rowObserved(row)}`)], unitsOf(row).interval(...row.lifetime),
        estimates && row.outlook && [unitsOf(row).plain(row.outlook.value), row.outlook.off && faint("proven off")],
        count(row.n), wrappedPills(row), count(row.incidents),
      ])),
    note(total > versions.length && `These are ${count(versions.length)} of ${count(total)}. `,
      "Each is compared with the one before it and with those that predicted last. One is proven better when their ranges over all",
      " samples do not overlap. Each is judged on its own traffic, so the traffic may be the cause.",
      (isAuc(status) || metrics.some(isAuc)) && ` ${AUC_NOTE}`));
}

/** It stands apart from the proven figures, and is there before any label is. */
function outlookBlock(series) {
  const { outlook } = series.status;
  const value = outlook?.metric_value ?? outlook?.value;
  return outlook && html("div", { class: "outlook" },
    exists(value) && tile(["Outlook: an estimate of the ", named(shortName(series))], [unitsOf(series).plain(value), outlook.off && pill("uncertified", "proven off")]),
    html("p", {}, series.outlook));
}
