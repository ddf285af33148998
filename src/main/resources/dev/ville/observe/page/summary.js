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
    tile("Got a label", PERCENT.lower(labelled / all), `of ${count(all, "prediction")}`);
}

/** Errors are counted, so a fraction of one matters only while they are few. */
function overspendTile({ status }) {
  const { overspend, allowance } = status;
  const errors = /^zero-one$|-rate$/.test(status.loss_name);
  const amount = errors && overspend >= 10 ? count(Math.floor(overspend)) : BARE.lower(overspend);
  return overspend > 0 && exists(allowance) &&
    tile(`${errors ? "Errors" : "Loss"} beyond the ${limitName(status)}`, `at least ${amount}`,
      `in the latest stretch; allowance ${BARE.plain(allowance)}`, status.metric && !errors && `in units of the ${status.loss_name} loss`);
}

function tiles(series) {
  const { status } = series;
  const units = unitsOf(series);
  const own = status.metric ?? { ...status, value: status.mean, recent_value: status.recent_mean };
  return status.n > 0 && html("div", { class: "tiles" },
    tile(`True ${figureName(series)}, recently`, units.interval(own.recent_lower, own.recent_upper),
      `observed ${units.plain(own.recent_value)} in the last ${count(status.recent_n)}`, spanText(status.recent_from, status.time)),
    tile(capitalised(limitName(status)), units.exact(limitOf(status)), exists(limitOf(status)) && (series.better_high ? "or more" : "or less")),
    overspendTile(series),
    status.holes > 0 && tile("Left out", count(status.holes), "recent samples, the holes"),
    tile("Over all samples", units.interval(own.lower, own.upper), `observed ${units.plain(own.value)} in ${count(status.n)}`),
    coverageTile(status));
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
    !live && past && `Earlier in the data: ${past}${series.metrics ? ` of the ${figureName(series)}` : ""}, since resolved.`,
    stale && status.n > 0 && `The figures below are the last known. The state was ${words(status.state ?? "undecided")}.`,
    ofParts(doubtful(versions), "version", "doubtful"),
    ofParts(doubtful(segments), "segment", "doubtful"),
    status.spike && status.verdict !== "breached" && `Early warning: the ${shortName(series)} has been ${beyond}, at least for a while.`,
    exists(status.clip) && `The ${status.metric ? `${status.loss_name} ` : ""}loss is clipped at ${lossUnitsOf(series).exact(status.clip)}: ${count(status.clipped)} of the losses were larger.`,
    status.subject === "posterior" && "The samples carry no predictions, so these are the losses of Ville's newest retrained model.",
    status.epoch_reason && `Epoch ${status.epoch} began: ${status.epoch_reason}`,
    ...(status.warnings ?? []).filter((warning) => !status.reasons.includes(warning)).map((warning) => `Warning: ${warning}`),
  ].filter(Boolean).map((remark) => html("p", { class: "remark" }, remark));
}

/** A moment by its time, or by its sample where the samples have no times. */
function momentTile(label, time, n, now) {
  const second = secondOf(time);
  const sample = n > 0 && `sample ${count(n)}`;
  const details = [now && `${duration(secondOf(now) - second)} ago`, localText(second), sample].filter(Boolean);
  return exists(second) ? tile(label, timeText(second), details.join(" · ")) : sample && tile(label, sample, "its time is not known");
}

/** Since when a verdict has held, and when the rise behind it began. */
function whenBlock(verdict, { since, since_n: sinceN, onset, onset_time: onsetTime }, change, now) {
  const moments = [
    verdict !== "no_threshold" && momentTile(`${capitalised(words(verdict))} since`, since, sinceN, now),
    momentTile(`The ${change} began near`, onsetTime, onset, now),
  ].filter(Boolean);
  return moments.length > 0 && html("div", { class: "when" }, moments);
}

/** A segment or a version pages, so it leads unless the whole is breached too. */
function breachedPartsBlock(series, now) {
  const { status, breached_parts: parts = [] } = series;
  const link = (part) => html("a", { href: linkTo({ ...placeOf(status), segment: part.segment, version: part.version }) }, partName(part));
  const more = breachedParts(series) - parts.length;
  const list = (some) => [some.map((part, place) => [place > 0 && ", ", link(part)]), more > 0 && `, and ${count(more)} more in the tables below`, "."];
  if (parts.length === 0) return null;
  if (status.verdict === "breached") return html("p", { class: "remark parts" }, "Breached too: ", list(parts));
  const [first, ...others] = parts;
  return html("div", { class: "parts" },
    html("p", { class: "lead" }, "Its ", link(first), " is breached."),
    whenBlock("breached", first, worsening(first), now),
    html("p", { class: "meaning" }, first.reasons[0]),
    others.length > 0 && html("p", { class: "remark" }, "Breached too: ", list(others)));
}

/** Beside a breach, that nothing is proven would only confuse. */
const announced = (kinds, verdict) => (kinds ?? []).filter((kind) => kind !== "uncertified" || verdict !== "breached");

/** Behind a backlog, a label that was processed just now may have been sent long ago. */
function lastLabel({ status, behind }, now) {
  if (behind) return null;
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
  const { status, behind } = series;
  const verdict = verdictOf(status);
  const inPart = verdict !== "breached" && breachedParts(series) > 0;
  const firing = announced(status.firing, verdict);
  const [deciding = series] = decidingMetrics(series);
  const since = timeText(secondOf(status.since));
  const reasons = status.reasons.map((reason, place) => html("p", { class: place === 0 && !inPart ? "meaning" : "reason" }, reason));
  // One reason is enough to act on a breach. Those of a doubt are what must be mended.
  const leading = verdict === "breached" ? 1 : reasons.length;
  return html("section", { class: isOld(series) ? "card summary stale" : "card summary", "data-state": inPart ? "breached" : verdict },
    html("div", { class: "heading" },
      html("h2", { id: "title", tabindex: -1 }, trail(status)), inPart ? partPill(series) : verdictPill(verdict, status),
      html("span", { class: "aside" }, [firing.length > 0 && `alerts: ${firing.join(", ")}`, lastLabel(series, now)].filter(Boolean).join(" · "))),
    inPart
      ? [breachedPartsBlock(series, now), stepsBlock(series, Boolean(now)),
        html("p", { class: "whole-verdict" }, verdict === "no_threshold" ? "As a whole it has no threshold." : `As a whole it is ${words(verdict)}${since && `, since ${since}`}.`),
        reasons]
      : [whenBlock(verdict, status, worsening(deciding), now), reasons.slice(0, leading), breachedPartsBlock(series, now)],
    remarks(series, Boolean(now)),
    behind && !behind.long && note(behind.text),
    !inPart && [stepsBlock(series, Boolean(now)), reasons.slice(leading)],
    tiles(series),
    outlookBlock(series));
}
