// The tables under the chart. Each function returns a card, or nothing if it has nothing to say.

const faint = (...children) => html("div", { class: "faint" }, children);

const alertPills = (kinds = []) => kinds.map((kind) => pill(kind));

const verdictCell = (row) => [verdictPill(row.verdict, row), html("span", { class: "faint" }, staleText(row)), decidedBy(row)];

function segmentsCard(series) {
  const { status, segments = [], segment_count: total } = series;
  return segments.length > 0 && card("Segments, worst first",
    table(["Segment", "Verdict", `Against the ${limitName(status)}`, `True recent ${shortName(series)}`, "Observed", "Samples", "Holes", "Alerts", "Incidents"],
      segments.map((row) => [
        html("a", { href: linkTo({ ...placeOf(status), segment: row.name }) }, named(row.name)),
        verdictCell(row), gauge(row, row.own_verdict), rowInterval(row), plain(inUnits(row).value), count(row.n), count(row.holes ?? 0),
        alertPills(row.firing), count(row.incidents),
      ])),
    total > segments.length && note(`These are the worst ${count(segments.length)} of ${count(total)}.`),
    status.unsegmented > 0 &&
      note(`${count(status.unsegmented, "sample")} of further segments count in the whole only; max-segments raises the cap.`));
}

const VERDICTS = new Map([["better", "proven better"], ["worse", "proven worse"]]);

const challengerPill = ({ verdict, promotable }) =>
  (verdict === "better" && promotable === false ? pill("doubtful", "not promotable") : pill(verdict, VERDICTS.get(verdict)));

function modelsCard(series) {
  const { status, models = [], objections = [] } = series;
  const risk = status.metric ? riskName(status) : "risk";
  const { champion, challengers = [], best, gibbs } = status.comparison ?? {};
  return models.length > 0 && card("Champion and challengers",
    table(["Model", "Verdict", `True ${risk} minus the champion's`, "Recent difference", `True ${shortName(series)}`, "Observed", "Samples", "Holes"],
      models.map((model) => {
        const pair = challengers.find((each) => each.model === model.model);
        const { lower, upper, value = model.mean } = model.metric ?? model;
        return [
          named(model.model),
          model.model === champion ? "champion" : pair && challengerPill(pair),
          pair && intervalText(pair.lower, pair.upper), pair && plain(pair.recent_difference),
          intervalText(lower, upper), plain(value), count(model.n), count(pair?.holes ?? model.holes),
        ];
      })),
    objections.map((objection) => html("p", { class: "remark" }, "Do not promote: ", named(objection), ".")),
    best && note(`Allowing for its having been picked, the true ${risk} of the best so far, `, named(best.model),
      `, is at most ${upperText(best.certificate)}. That of drawing a model for each sample, the better ones more often,`,
      ` is at most ${upperText(gibbs.certificate)}.`),
    !status.comparison && note("Verdicts need a bounded loss that counts the same samples for every model."));
}

function incidentsCard({ status, incidents, history, segments = [], versions = [], metrics = [] }) {
  const at = ([n, second]) => [n === 0 && status.outlook ? "before any measured sample" : `sample ${count(n)}`, faint(timeText(second))];
  if (incidents.length === 0) {
    const known = status.firing.length === 0 && history !== "reading" && history !== "failed";
    const elsewhere = Object.entries({ metric: metrics, version: versions, segment: segments })
      .filter(([, rows]) => rows.some((row) => row.incidents > 0)).map(([kind]) => `a ${kind}`);
    const none = metrics.length > 0 ? "None of this series." : "None of the whole monitor.";
    return known && card("Incidents", note(elsewhere.length > 0 ? `${none} Open ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(elsewhere)} to see its own.` : "None on record."));
  }
  const newestFirst = [...incidents].reverse();
  return card("Incidents",
    table(["Alert", "Fired", "Resolved", "Estimated onset", "What happened"],
      [...newestFirst.filter((each) => !each.end), ...newestFirst.filter((each) => each.end)].map((incident) => [
        [pill(incident.kind), incident.epoch !== status.epoch ? faint(`epoch ${incident.epoch}`) : incident.former && faint("before it began anew")],
        at(incident.start),
        incident.end ? at(incident.end) : html("b", {}, "still firing"),
        exists(incident.onset) && at([incident.onset, secondOf(incident.onset_time)]),
        html("div", { class: "prose" },
          incident.count > 1 && html("b", {}, `${count(incident.count, "incident")} in this stretch. The first: `),
          incident.message, incident.ending && faint(incident.ending)),
      ])));
}

const pairCell = (pair) => pair && [pill(pair.verdict, VERDICTS.get(pair.verdict)), faint(intervalText(pair.lower, pair.upper))];

function posteriorMetricsTable(posteriors) {
  const rows = posteriors.flatMap(({ version, metrics = [] }) => metrics.map((metric) => [
    `v${version}`, named(metric.name), String(metric.target ?? "none"),
    [plain(metric.value), metric.obstacle === "misses_target" && [" ", pill("breached", "misses it")]],
    intervalText(metric.lower, metric.upper), plain(metric.served_value), count(metric.n),
  ]));
  return rows.length > 0 && table(["Version", "Metric", "Target", "Observed", "True value", "Served model, same samples", "Samples"], rows);
}

function posteriorsCard({ status }) {
  const risk = status.metric ? riskName(status) : "risk";
  return status.posteriors.length > 0 && card("Retrained models (posteriors)",
    table(["Version", "Deploy it?", `True ${risk} minus the served model's`, "Minus the trivial predictor's", "Samples"],
      status.posteriors.map((posterior) => [
        `v${posterior.version}`, posterior.recommended ? pill("better", "recommended") : pill("undecided", "not recommended"),
        pairCell(posterior.against_served), pairCell(posterior.against_trivial),
        count((posterior.against_served ?? posterior.against_trivial)?.n ?? 0),
      ])),
    status.posteriors.map(({ advice, recommended }) => !recommended && advice && note(advice)),
    posteriorMetricsTable(status.posteriors),
    table(["Version", `Certificate: ${risk} at most`, "Observed", "Covered samples", `Mean weights: ${risk} at most`, "Samples since activation", "KL"],
      status.posteriors.map((posterior) => [
        `v${posterior.version}`, html("b", {}, upperText(posterior.certificate)), plain(posterior.mean), count(posterior.n),
        upperText(posterior.deployed_upper), count(posterior.deployed_n), plain(posterior.kl),
      ])),
    note("The trivial predictor always gives the same answer, the best one on the earlier training samples.",
      ` A certificate bounds the true ${riskName(status)} of the randomised predictor, which draws its weights afresh for`,
      " each sample, over the covered samples. The mean weights are what you would deploy. KL is how far training moved the",
      " model; the certificate has already paid for it. Both bounds are about samples that got a label, and the second needs some since activation.",
      exists(status.posteriors[0].clip) ? ` Their losses are clipped at ${status.posteriors[0].clip}.` : ""));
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
