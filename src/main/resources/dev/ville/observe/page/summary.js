// The card that leads a series: its verdict, why and since when, and its main figures.

const verdictOf = (status) => status.verdict ?? "no_threshold";

/** Whether the figures are too old to be taken for the present. */
const isOld = (series) => series.stale || series.behind?.long;

const tile = (label, value, ...details) =>
  html("div", { class: "tile" }, html("div", { class: "label" }, label), html("div", { class: "value" }, value),
    details.filter(Boolean).map((detail) => faint(detail)));

function coverageTile(status) {
  const labelled = status.labelled ?? status.samples + status.unscored + status.excluded;
  const all = exists(status.predictions) ? status.predictions + (status.orphaned ?? 0) : labelled + status.unlabelled;
  return all > 0 && (exists(status.label_coverage) || status.unlabelled > 0) &&
    tile("Label coverage", `${lowerText((100 * labelled) / all)}%`, `of ${count(all, "prediction")}`);
}

function tiles({ status }) {
  const newest = status.posteriors[0];
  return status.n > 0 && html("div", { class: "tiles" },
    tile("True risk, recently", intervalText(status.recent_lower, status.recent_upper),
      `observed ${plain(status.recent_mean)} in the last ${count(status.recent_n)}`, spanText(status.recent_from, status.time)),
    tile("Threshold", String(status.threshold ?? "none"), riskName(status)),
    exists(status.overspend) && exists(status.allowance) &&
      tile("Overspend", status.overspend > 0 ? `at least ${lowerText(status.overspend)}` : "none proven", `allowance ${plain(status.allowance)}`),
    status.holes > 0 && tile("Holes", count(status.holes), "left out recently"),
    tile("True risk, all samples", intervalText(status.lower, status.upper), `observed ${plain(status.mean)} in ${count(status.n)}`),
    coverageTile(status),
    newest && tile(`Certificate of retrained v${newest.version}`, `at most ${upperText(newest.certificate)}`,
      `randomised predictor, ${count(newest.n, "covered sample")}`));
}

function remarks({ status, stale, behind, incidents, segments = [], breached_segments: breached }, live) {
  const resolved = (kind) => incidents.filter((each) => each.kind === kind && each.end).reduce((sum, each) => sum + each.count, 0);
  const past = criticalText(resolved("breach"), resolved("burn"));
  const doubtful = status.verdict === "doubtful" ? 0 : segments.filter((each) => each.verdict === "doubtful").length;
  const ofSegments = (number, verdict) => number > 0 && `${count(number, "segment")} of this monitor ${number === 1 ? "is" : "are"} ${verdict}.`;
  return [
    behind?.long && behind.text,
    !live && past && `Earlier in the data: ${past}, since resolved.`,
    stale && status.n > 0 && `The figures below are the last known. The state was ${words(status.state ?? "undecided")}.`,
    ofSegments(breached, "breached"),
    ofSegments(doubtful, "doubtful"),
    status.spike && status.verdict !== "breached" && "Early warning: the risk has been above the threshold, at least for a while.",
    exists(status.clip) && `The loss is clipped at ${status.clip}: ${count(status.clipped)} of the losses were larger.`,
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

function summaryCard(series, now) {
  const { status } = series;
  const title = typeof status.segment === "string"
    ? [html("a", { href: linkTo(status.monitor) }, named(status.monitor)), " › ", named(status.segment)]
    : named(status.monitor);
  return html("section", { class: isOld(series) ? "card summary stale" : "card summary", "data-state": verdictOf(status) },
    html("div", { class: "heading" },
      html("h2", {}, title), pill(verdictOf(status)), html("span", { class: "since" }, sinceText(status, now)),
      html("span", { class: "aside" },
        [status.firing.length > 0 && `firing: ${status.firing.join(", ")}`, lastLabel(series, now)].filter(Boolean).join(" · "))),
    status.reasons.map((reason, place) => html("p", { class: place === 0 ? "meaning" : "reason" }, reason)),
    remarks(series, Boolean(now)),
    tiles(series));
}
