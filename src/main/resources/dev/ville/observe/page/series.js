// The selected monitor or segment.

const stateOf = (series) => (series.stale ? "stale" : series.status.state ?? "no_threshold");

const tile = (label, value, detail) =>
  html("div", { class: "tile" }, html("div", { class: "label" }, label), html("div", { class: "value" }, value), faint(detail));

function coverageTile(status) {
  const labelled = status.labelled ?? status.samples + status.unscored + status.excluded;
  const all = status.predictions ?? labelled + status.unlabelled;
  return all > 0 && (exists(status.label_coverage) || status.unlabelled > 0) &&
    tile("Label coverage", `${lowerText((100 * labelled) / all)}%`, `of ${count(all, "prediction")}`);
}

function tiles({ status }) {
  const newest = status.posteriors[0];
  return status.n > 0 && html("div", { class: "tiles" },
    tile("True risk, recently", intervalText(status.recent_lower, status.recent_upper),
      `observed ${plain(status.recent_mean)} in the last ${count(status.recent_n)}`),
    tile("Threshold", String(status.threshold ?? "none"), riskName(status)),
    tile("True risk, all samples", intervalText(status.lower, status.upper), `observed ${plain(status.mean)} in ${count(status.n)}`),
    coverageTile(status),
    newest && tile(`Certificate of retrained v${newest.version}`, `at most ${upperText(newest.certificate)}`,
      `randomised predictor, ${count(newest.n, "covered sample")}`));
}

function remarks({ status, stale, incidents, breached_segments: breached }, live) {
  const past = incidents.filter((each) => each.kind === "breach" && each.end).reduce((sum, each) => sum + each.count, 0);
  return [
    !live && past > 0 && `Earlier in the data: ${breaches(past)}, since resolved.`,
    stale && status.n > 0 && `The figures below are the last known. The state was ${words(status.state ?? "undecided")}.`,
    breached > 0 && `${count(breached, "segment")} of this monitor ${breached === 1 ? "is" : "are"} breached.`,
    status.spike && status.state !== "breached" && "Early warning: the risk has been above the threshold, at least for a while.",
    exists(status.clip) && `The loss is clipped at ${status.clip}: ${count(status.clipped)} of the losses were larger.`,
    status.subject === "posterior" && "The samples carry no predictions, so these are the losses of Ville's newest retrained model.",
    status.epoch_reason && `Epoch ${status.epoch} began: ${status.epoch_reason}`,
    ...(status.warnings ?? []).map((warning) => `Warning: ${warning}`),
  ].filter(Boolean).map((remark) => html("p", { class: "remark" }, remark));
}

function lastLabel(status, now) {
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
  return html("section", { class: series.stale ? "card summary stale" : "card summary", "data-state": stateOf(series) },
    html("div", { class: "heading" },
      html("h2", {}, title), pill(stateOf(series)),
      html("span", { class: "aside" },
        [status.firing.length > 0 && `firing: ${status.firing.join(", ")}`, lastLabel(status, now)].filter(Boolean).join(" · "))),
    html("p", { class: "meaning" }, status.message),
    remarks(series, Boolean(now)),
    tiles(series));
}

const CARDS = {
  segments: segmentsCard,
  models: modelsCard,
  incidents: incidentsCard,
  posteriors: posteriorsCard,
  records: recordsCard,
  assumptions: assumptionsCard,
};

/** `now` is the server's time, which a report does not have. Without a series, `absence` says why. */
function showSeries(series, now, absence) {
  show("summary", series ? summaryCard(series, now) : html("section", { class: "card empty" }, absence));
  showChart(series, Boolean(now));
  Object.entries(CARDS).forEach(([id, cardOf]) => show(id, series && cardOf(series)));
}
