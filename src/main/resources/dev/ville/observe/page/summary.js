// The card that leads a series: its verdict, why and since when, and its main figures.

const verdictOf = (status) => status.verdict ?? "no_threshold";

/** Whether the figures are too old to be taken for the present. */
const isOld = (series) => series.stale || series.behind?.long || series.status.verdict === "stale";

const tile = (label, value, ...details) =>
  html("div", { class: "tile" }, html("div", { class: "label" }, label), html("div", { class: "value" }, value),
    details.filter(Boolean).map((detail) => faint(detail)));

function coverageTile(status) {
  const labelled = status.labelled ?? status.samples + status.unscored + status.excluded;
  const all = exists(status.predictions) ? status.predictions + (status.orphaned ?? 0) : labelled + status.unlabelled;
  return all > 0 && (exists(status.label_coverage) || status.unlabelled > 0) &&
    tile("Label coverage", `${lowerText((100 * labelled) / all)}%`, `of ${count(all, "prediction")}`);
}

function tiles(series) {
  const { status } = series;
  const { metric } = status;
  const newest = status.posteriors[0];
  const own = metric ?? { ...status, value: status.mean, recent_value: status.recent_mean };
  const name = series.metrics ? figureName(series) : shortName(series);
  return status.n > 0 && html("div", { class: "tiles" },
    tile(`True ${name}, recently`, intervalText(own.recent_lower, own.recent_upper),
      `observed ${plain(own.recent_value)} in the last ${count(status.recent_n)}`, spanText(status.recent_from, status.time)),
    metric
      ? tile("Target", String(metric.target ?? "none"), exists(metric.target) && (series.better_high ? "or more" : "or less"))
      : tile("Threshold", String(status.threshold ?? "none"), riskName(status)),
    exists(status.overspend) && exists(status.allowance) &&
      tile("Overspend", status.overspend > 0 ? `at least ${lowerText(status.overspend)}` : "none proven", `allowance ${plain(status.allowance)}`,
        metric && (/^zero-one$|-rate$/.test(status.loss_name) ? "in errors" : `in units of the ${status.loss_name} loss`)),
    status.holes > 0 && tile("Holes", count(status.holes), "left out recently"),
    tile(`True ${name}, all samples`, intervalText(own.lower, own.upper), `observed ${plain(own.value)} in ${count(status.n)}`),
    coverageTile(status),
    newest && tile(`Certificate of retrained v${newest.version}`, metric ? certificateText(series, pointOf(series.points.at(-1)).certificate) : `at most ${upperText(newest.certificate)}`,
      `randomised predictor, ${count(newest.n, "covered sample")}`));
}

/** The reasons above it are then another metric's than the figures below. */
function otherMetricRemark(series) {
  const deciding = decidingMetrics(series);
  const own = series.status.own_verdict;
  return deciding.length > 0 && ["The verdict is that of ",
    deciding.map((row, place) => [place > 0 && " and ", html("a", { href: linkTo({ ...placeOf(series.status), metric: row.metric.name }) }, figureLabel(row))]),
    ". The figures and the chart below are of the ", named(figureName(series)), own ? `, which is ${words(own)}.` : `, which has no ${limitName(series.status)}.`];
}

/** A further metric's view must not look well while another fails on the same samples. */
function siblingRemark({ status, metrics = [] }) {
  const failing = furtherMetric(status) !== null && status.verdict !== "breached" ? metrics.filter((row) => row.verdict === "breached") : [];
  return failing.length > 0 && ["Breached on the same samples: ", failing.map((row, place) => [place > 0 && ", ", figureLabel(row)]), "."];
}

function remarks(series, live) {
  const { status, stale, behind, incidents, segments = [], versions = [] } = series;
  const resolved = (kind) => incidents.filter((each) => each.kind === kind && each.end).reduce((sum, each) => sum + each.count, 0);
  const past = criticalText(resolved("breach"), resolved("burn"));
  const doubtful = (rows) => (status.verdict === "doubtful" ? 0 : rows.filter((each) => each.verdict === "doubtful").length);
  const ofParts = (number, kind, verdict) => number > 0 && `${count(number, kind)} of this monitor ${number === 1 ? "is" : "are"} ${verdict}.`;
  const beyond = status.metric ? `${series.better_high ? "below" : "above"} the target` : "above the threshold";
  return [
    behind?.long && behind.text,
    otherMetricRemark(series),
    siblingRemark(series),
    rivalsRemark(series),
    (status.verdict === "breached" || status.posteriors.some((each) => each.recommended)) && series.next_step,
    !live && past && `Earlier in the data: ${past}${series.metrics ? ` of the ${figureName(series)}` : ""}, since resolved.`,
    stale && status.n > 0 && `The figures below are the last known. The state was ${words(status.state ?? "undecided")}.`,
    ofParts(series.breached_versions, "version", "breached"),
    ofParts(series.breached_segments, "segment", "breached"),
    ofParts(doubtful(versions), "version", "doubtful"),
    ofParts(doubtful(segments), "segment", "doubtful"),
    status.spike && status.verdict !== "breached" && `Early warning: the ${shortName(series)} has been ${beyond}, at least for a while.`,
    exists(status.clip) && `The ${status.metric ? `${status.loss_name} ` : ""}loss is clipped at ${status.clip}: ${count(status.clipped)} of the losses were larger.`,
    status.subject === "posterior" && "The samples carry no predictions, so these are the losses of Ville's newest retrained model.",
    status.epoch_reason && `Epoch ${status.epoch} began: ${status.epoch_reason}`,
    ...(status.warnings ?? []).filter((warning) => !status.reasons.includes(warning)).map((warning) => `Warning: ${warning}`),
  ].filter(Boolean).map((remark) => html("p", { class: "remark" }, remark));
}

/** When the verdict began, as far as that is known. */
function sinceText({ since, since_n: n }, now) {
  const time = timeText(secondOf(since));
  const ago = time && now && ` (${duration(secondOf(now) - secondOf(since))} ago)`;
  const known = [time && time + (ago || ""), n > 0 && `sample ${count(n)}`].filter(Boolean);
  return known.length > 0 && `since ${known.join(", at ")}`;
}

/** Behind a backlog, a label that was processed just now may have been sent long ago. */
function lastLabel({ status, behind }, now) {
  if (behind) return !behind.long && behind.text;
  if (!now || !("last_arrival" in status)) return null;
  if (!status.last_arrival) return "no label yet";
  const seconds = secondOf(now) - secondOf(status.last_arrival);
  return seconds < 3 ? "last label just now" : `last label ${duration(seconds)} ago`;
}

/** From the monitor down to the series, with a link to each step before the last. */
function trail(status) {
  const place = placeOf(status);
  const keys = PLACE.filter((key) => typeof place[key] === "string");
  return keys.map((key, step) => {
    const name = [key === "version" && "version ", named(place[key])];
    const upToHere = Object.fromEntries(keys.slice(0, step + 1).map((each) => [each, place[each]]));
    return step === keys.length - 1 ? name : [html("a", { href: linkTo(upToHere) }, name), " › "];
  });
}

function summaryCard(series, now) {
  const { status } = series;
  return html("section", { class: isOld(series) ? "card summary stale" : "card summary", "data-state": verdictOf(status) },
    html("div", { class: "heading" },
      html("h2", {}, trail(status)), verdictPill(verdictOf(status), status), html("span", { class: "since" }, sinceText(status, now)),
      html("span", { class: "aside" },
        [status.firing.length > 0 && `firing: ${status.firing.join(", ")}`, lastLabel(series, now)].filter(Boolean).join(" · "))),
    status.reasons.map((reason, place) => html("p", { class: place === 0 ? "meaning" : "reason" }, reason)),
    remarks(series, Boolean(now)),
    tiles(series),
    outlookBlock(series));
}
