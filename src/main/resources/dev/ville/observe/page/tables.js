// The tables under the chart. Each function returns a card, or nothing if it has nothing to say.

const faint = (...children) => html("div", { class: "faint" }, children);

const alertPills = (row) => announced(row.firing, row.verdict).map((kind) => pill(kind));

const verdictCell = (row) => [verdictPill(row.verdict, row), html("span", { class: "faint" }, staleText(row)), decidedBy(row)];

function segmentsCard(series) {
  const { status, segments = [], segment_count: total } = series;
  return segments.length > 0 && card("Segments, worst first",
    table(["Segment", "Verdict", `Against the ${limitName(status)}`, `True recent ${shortName(series)}`, "Observed", "Samples", segments.some((row) => row.holes > 0) && "Left out",
      "Alerts", "Incidents"],
      segments.map((row) => [
        html("a", { href: linkTo({ ...placeOf(status), segment: row.name }) }, named(row.name)),
        verdictCell(row), gauge(row, row.own_verdict), rowInterval(row), rowObserved(row), count(row.n), count(row.holes ?? 0),
        wrappedPills(row), count(row.incidents),
      ])),
    segments.some((row) => row.firing?.includes("burn")) && note("A burn is proven from the latest samples, and the recent figures may not show it yet."),
    total > segments.length && note(`These are the worst ${count(segments.length)} of ${count(total)}.`),
    status.unsegmented > 0 &&
      note(`${count(status.unsegmented, "sample")} of further segments count in the whole only; max-segments raises the cap.`));
}

const VERDICTS = new Map([["better", "proven better"], ["worse", "proven worse"]]);

const challengerPill = ({ verdict, promotable }) =>
  (verdict === "better" && promotable === false ? pill("doubtful", "not promotable") : pill(verdict, VERDICTS.get(verdict)));

function modelsCard(series) {
  const { status, models = [], objections = [] } = series;
  const [risk, units, loss] = [lossName(series), unitsOf(series), lossUnitsOf(series)];
  const { champion, challengers = [], best, gibbs } = status.comparison ?? {};
  const start = timeText(series.points[0]?.[0] === 1 ? series.points[0][1] : null);
  return models.length > 0 && card("Champion and challengers, over all samples",
    html("p", {}, `This table covers all samples of the epoch${start && `, from ${start} on`}, and not only the last ${count(status.recent_n)}, which the verdict is about.`,
      " A challenger is compared on those that the champion answered too."),
    table(["Model", "Verdict", `True ${risk} minus the champion's`, "Compared on", "Observed difference, recent samples only", `True ${shortName(series)}`, "Observed", "Samples", "Left out"],
      models.map((model) => {
        const pair = challengers.find((each) => each.model === model.model);
        const { lower, upper, value = model.mean } = model.metric ?? model;
        return [
          named(model.model),
          model.model === champion ? "champion" : pair && challengerPill(pair),
          pair && loss.differences(pair.lower, pair.upper), pair && count(pair.n, "sample"), pair && loss.difference(pair.recent_difference),
          units.interval(lower, upper), units.plain(value), count(model.n), count(pair?.holes ?? model.holes),
        ];
      })),
    objections.map((objection) => html("p", { class: "remark" }, "Do not promote: ", named(objection), ".")),
    best && note(`Allowing for its having been picked, the true ${risk} of the best so far, `, named(best.model),
      `, is at most ${loss.upper(best.certificate)}. That of drawing a model for each sample, the better ones more often,`,
      ` is at most ${loss.upper(gibbs.certificate)}.`),
    !status.comparison && note("Verdicts need a bounded loss that counts the same samples for every model."));
}

function incidentsCard(series) {
  const { status, history, segments = [], versions = [], metrics = [] } = series;
  const isCurrent = (incident) => incident.epoch === status.epoch && !incident.former;
  const told = new Set(spansOf(series).map((span) => span.incident));
  const incidents = series.incidents.filter((incident) => told.has(incident) || !isCurrent(incident));
  const at = ([n, second]) => {
    const sample = n === 0 && status.outlook ? "before any measured sample" : `sample ${count(n)}`;
    return exists(second) ? [timeText(second), faint(sample)] : sample;
  };
  const unresolved = (incident) => {
    if (incident.epoch !== status.epoch) return "ended with its epoch";
    return announced([incident.kind], status.own_verdict ?? status.verdict).length === 0 ? "became a breach" : null;
  };
  const stands = (incident) => !incident.end && !unresolved(incident);
  if (incidents.length === 0) {
    const known = status.firing.length === 0 && history !== "reading" && history !== "failed";
    const elsewhere = Object.entries({ metric: metrics, version: versions, segment: segments })
      .filter(([, rows]) => rows.some((row) => row.incidents > 0)).map(([kind]) => `a ${kind}`);
    const none = metrics.length > 0 ? "None of this series." : "None of the whole monitor.";
    return known && card("Incidents", note(elsewhere.length > 0 ? `${none} Open ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(elsewhere)} to see its own.` : "None on record."));
  }
  const newestFirst = [...incidents].reverse();
  return card("Incidents",
    table(["Alert", "Fired", "Resolved", `The ${worsening(series)} began near`, "What happened"],
      [...newestFirst.filter(stands), ...newestFirst.filter((each) => !stands(each))].map((incident) => [
        [pill(incident.kind), incident.epoch !== status.epoch ? faint(`epoch ${incident.epoch}`) : incident.former && faint("before it began anew")],
        at(incident.start),
        incident.end ? at(incident.end) : unresolved(incident) ?? html("b", {}, "still firing"),
        exists(incident.onset) && at([incident.onset, secondOf(incident.onset_time)]),
        html("div", { class: "prose" },
          incident.count > 1 && html("b", {}, `${count(incident.count, "incident")} in this stretch. The first: `),
          incident.message, incident.ending && faint(incident.ending)),
      ])));
}

function posteriorMetricsTable({ status, metrics: rows = [] }) {
  const cells = status.posteriors.flatMap(({ version, metrics = [] }) => metrics.map((metric) => {
    const units = unitsOf(rows.find((row) => row.metric?.name === metric.name) ?? {});
    return [
      `v${version}`, named(metric.name), units.exact(metric.target),
      [units.plain(metric.value), metric.obstacle === "misses_target" && [" ", pill("breached", "misses it")]],
      units.interval(metric.lower, metric.upper), units.plain(metric.served_value), count(metric.n),
    ];
  }));
  return cells.length > 0 && table(["Version", "Metric", "Target", "Observed", "True value", "Served model, same samples", "Samples"], cells);
}

function posteriorsCard(series) {
  const { posteriors } = series.status;
  const [risk, units] = [lossName(series), lossUnitsOf(series)];
  const pairCell = (pair) => pair && [pill(pair.verdict, VERDICTS.get(pair.verdict)), faint(units.differences(pair.lower, pair.upper))];
  return posteriors.length > 0 && card("Retrained models (posteriors)",
    table(["Version", "Deploy it?", `True ${risk} minus the served model's`, "Minus the trivial predictor's", "Samples"],
      posteriors.map((posterior) => [
        `v${posterior.version}`, posterior.recommended ? pill("better", "recommended") : pill("undecided", "not recommended"),
        pairCell(posterior.against_served), pairCell(posterior.against_trivial),
        count((posterior.against_served ?? posterior.against_trivial)?.n ?? 0),
      ])),
    posteriors.map(({ advice, recommended }) => !recommended && advice && note(advice)),
    posteriorMetricsTable(series),
    table(["Version", `Certificate: ${risk} at most`, "Observed", "Covered samples", `Mean weights: ${risk} at most`, "Samples since activation"],
      posteriors.map((posterior) => [
        `v${posterior.version}`, html("b", {}, units.upper(posterior.certificate)), units.plain(posterior.mean), count(posterior.n),
        units.upper(posterior.deployed_upper), count(posterior.deployed_n),
      ])),
    note("The trivial predictor always gives the same answer, the best one on the earlier training samples.",
      ` A certificate bounds the true ${riskName(series)} of the randomised predictor, which draws its weights afresh for`,
      " each sample, over the covered samples. The mean weights are what you would deploy.",
      " Both bounds are about samples that got a label, and the second needs some since activation.",
      exists(posteriors[0].clip) ? ` Their losses are clipped at ${units.exact(posteriors[0].clip)}.` : ""));
}

const COUNTS = [
  ["samples", "measured"],
  ["unlabelled", "without a label"],
  ["waiting", "waiting for a label"],
  ["held", "waiting for earlier predictions"],
  ["late", "labelled too late"],
  ["unmatched", "labels with no prediction"],
  ["orphaned", "of those look like samples that lack one"],
  ["earlier_epoch", "predicted in an earlier epoch"],
  ["unasked", "answered only by challengers"],
  ["unusable", "unusable outputs of single models"],
  ["unscored", "with no prediction to measure"],
  ["excluded", "outside the loss's condition"],
  ["duplicates", "repeats of an id"],
  ["corrections", "of those with another label"],
  ["ignored", "with no sample"],
];

const tallies = (pairs) =>
  html("ul", { class: "tallies" }, pairs.map(([number, text]) => html("li", {}, html("b", {}, count(number)), ` ${text}`)));

const rejections = (byReason) => Object.entries(byReason).map(([reason, number]) => [number, `rejected: ${words(reason)}`]);

function recordsCard({ status }) {
  const counts = { ...status, held: status.pending - (status.waiting ?? 0) };
  return exists(status.samples) && card("What became of the records",
    tallies([
      ...COUNTS.filter(([field]) => field === "samples" || counts[field] > 0).map(([field, text]) => [counts[field], text]),
      ...rejections(status.rejected),
    ]),
    exists(status.label_delay_mean_seconds) &&
      note(`Labels came after ${duration(status.label_delay_mean_seconds)} on average, and`,
        ` ${duration(status.label_delay_max_seconds)} at most.`));
}
