// One series over its samples: the recent interval as a band, the threshold, the certificates, the outlook, and a lane for each kind of alert.

const ALERT_KINDS = ["burn", "breach", "spike", "doubt", "uncertified", "certificate", "assumption", "stale", "outlook"];
const CRITICAL_KINDS = ["burn", "breach"];
const LANE = 17;
const AXIS = 40;
const NARROWEST = 160;

const isCritical = (span) => CRITICAL_KINDS.includes(span.kind);

/** What is left of a span outside the burns and breaches, during which it is no news that nothing is proven. */
function outsideBreaches(span, spans) {
  const without = (pieces, { from, to }) => pieces
    .flatMap((piece) => [{ ...piece, to: Math.min(piece.to, from) }, { ...piece, from: Math.max(piece.from, to) }])
    .filter((piece) => piece.from < piece.to);
  const over = spans.filter((each) => isCritical(each) && each.count === 1 && each.from <= span.to && span.from <= each.to);
  return span.kind === "uncertified" ? over.reduce(without, [span]) : [span];
}

/** The samples that each incident covers; one that stands runs to the end. */
function spansOf({ incidents, status }) {
  const spans = incidents
    .filter((incident) => incident.epoch === status.epoch && !incident.former)
    .map((incident) => ({ ...incident, incident, from: incident.start[0], to: incident.end?.[0] ?? status.n }));
  return spans.flatMap((span) => outsideBreaches(span, spans));
}

function frameOf(series, width) {
  const { status } = series;
  const all = series.points.map(pointOf);
  const range = rangeOf(all, status, view());
  const { from, to } = range;
  const points = all.filter((_, place) => (all[place + 1]?.n ?? Infinity) > from && (all[place - 1]?.n ?? -1) < to);
  const spans = spansOf(series).filter((span) => span.to >= from && span.from <= to);
  const lanes = ALERT_KINDS.filter((kind) => spans.some((span) => span.kind === kind));
  const narrow = width < 560;
  const [left, right, top, bottom] = [narrow ? 44 : 76, width - 14, 8, narrow ? 220 : 270];
  const [lowest, highest] = extent(points, series, to);
  const scaleY = linear(lowest, highest, bottom, top);
  return {
    ...range, series, status, all, points, spans, lanes, narrow, width, left, right, top, bottom, lowest, highest,
    foot: bottom + lanes.length * LANE + (lanes.length ? 6 : 0),
    x: linear(from, to, left, right),
    y: (value) => scaleY(Math.min(value ?? Infinity, 3 * highest)),
  };
}

function axes({ series, points, left, right, foot, lowest, highest, from, to, x, y }) {
  const days = (points.at(-1).second - points[0].second) / 86400;
  const when = (n) => {
    const [date, time] = dateAndTime(secondAt(points, n)) ?? [];
    return date && (days > 6 ? date : days > 1 ? `${date.slice(-5)} ${time.slice(0, 5)}` : time);
  };
  const brief = (value) => (value >= 1e5 || (!series.percent && value > 0 && value < 1e-4) ? value.toExponential() : unitsOf(series).exact(value));
  return [
    ticks(lowest, highest, 6).map((value) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, brief(value)),
    ]),
    ticks(from, to, Math.max(3, (right - left) / 110), 1).map((n) => {
      const anchor = x(n) > right - 30 ? "end" : "middle";
      return [
        svg("line", { class: "grid", x1: x(n), x2: x(n), y1: foot, y2: foot + 5 }),
        svg("text", { x: x(n), y: foot + 18, "text-anchor": anchor }, when(n) ?? count(n)),
        svg("text", { class: "faint", x: x(n), y: foot + 33, "text-anchor": anchor }, when(n) && count(n)),
      ];
    }),
  ];
}

const through = (points, x, y) => points.map((point) => `${x(point.n)},${y(point)}`).join(" ");

function interval({ points, x, y }) {
  const uppers = through(points, x, (point) => y(point.upper));
  const lowers = through([...points].reverse(), x, (point) => y(point.lower ?? 0));
  const observed = points.filter((point) => exists(point.mean));
  return [
    svg("polygon", { class: "band", points: `${uppers} ${lowers}` }),
    svg("polyline", { class: "mean", points: through(observed, x, (point) => y(point.mean)) }),
  ];
}

function estimate({ points, x, y }) {
  const known = points.filter((point) => exists(point.outlook));
  return known.length > 0 && svg("polyline", { class: "estimate", points: through(known, x, (point) => y(point.outlook)) });
}

function latest({ points, status, to, lowest, highest, x, y }) {
  const last = points.at(-1);
  return to === status.n && [
    svg("line", { class: "whisker", x1: x(last.n), x2: x(last.n), y1: y(Math.max(last.lower ?? 0, lowest)), y2: y(Math.min(last.upper ?? highest, highest)) }),
    exists(last.mean) && svg("circle", { class: "now", cx: x(last.n), cy: y(last.mean), r: 3.5 }),
  ];
}

/** Each posterior has a line of its own, since one's certificate says nothing about the next. */
function certificates({ points, right, left, x, y }) {
  const runs = [];
  for (const point of points.filter((each) => exists(each.certificate))) {
    if (runs.at(-1)?.[0].posterior !== point.posterior) runs.push([]);
    runs.at(-1).push(point);
  }
  const roomy = (right - left) / runs.length > 30;
  return runs.map((run) => {
    const [cx, cy] = [x(run[0].n), y(run[0].certificate)];
    const rising = run.at(-1).certificate > 1.2 * run[0].certificate;
    return [
      svg("polyline", { class: "certificate", points: through(run, x, (point) => y(point.certificate)) }),
      svg("circle", { class: "posterior", cx, cy, r: roomy ? 3 : 1.5 }),
      roomy && cx < right - 16 && svg("text", { class: "version", x: cx + 3, y: rising ? cy + 15 : cy - 7 }, `v${run[0].posterior}`),
    ];
  });
}

function threshold({ series, status, left, right, y }) {
  if (!exists(limitOf(status))) return null;
  const height = y(limitOf(status));
  return [
    svg("line", { class: "threshold", x1: left, x2: right, y1: height, y2: height }),
    svg("text", { class: "threshold-label", x: left + 22, y: height - 6 }, `${limitName(status)} ${unitsOf(series).exact(limitOf(status))}`),
  ];
}

function bar({ left, right, x }, span, attributes) {
  const [start, end] = [Math.max(left, x(span.from)), Math.min(right, x(span.to))];
  return svg("rect", { x: Math.min(start, end - 3), width: Math.max(3, end - start), ...attributes });
}

/** Only the rise that still stands is named. */
function onsets({ series, status, from, to, top, bottom, left, x }) {
  const known = [status.onset, ...spansOf(series).map((span) => span.onset)];
  const places = [...new Set(known.filter((onset) => exists(onset) && from <= onset && onset <= to))];
  return places.map((onset) => {
    const side = x(onset) > left + 70 ? -1 : 1;
    return [
      svg("line", { class: "onset", x1: x(onset), x2: x(onset), y1: places.length <= 8 || onset === status.onset ? top : bottom - 10, y2: bottom }),
      (onset === status.onset || places.length === 1) &&
        svg("text", { class: "onset-label", x: x(onset) + 5 * side, y: top + 13, "text-anchor": side < 0 ? "end" : "start" }, `${worsening(series)} began`),
    ];
  });
}

function alertLanes(frame) {
  const { spans, lanes, narrow, left, right, bottom } = frame;
  return lanes.map((kind, lane) => {
    const top = bottom + 8 + lane * LANE;
    return [
      svg("rect", { class: "lane", x: left, width: right - left, y: top, height: LANE - 5, rx: 3 }),
      spans.filter((span) => span.kind === kind)
        .map((span) => bar(frame, span, { class: span.count > 1 ? "incident merged" : "incident", "data-kind": kind, y: top, height: LANE - 5, rx: 3 })),
      svg("text", { class: "lane-label", x: narrow ? 0 : left - 8, y: top + 10, "text-anchor": narrow ? "start" : "end" }, kind),
    ];
  });
}

function plot(frame) {
  const { spans, width, left, right, top, bottom, foot } = frame;
  return svg("svg", { class: "plot", width, height: foot + AXIS, "aria-hidden": "true" },
    svg("clipPath", { id: "inside" }, svg("rect", { x: left, y: top, width: right - left, height: bottom - top })),
    svg("g", { class: "breach" }, spans.filter((span) => isCritical(span) && span.count === 1)
      .map((span) => bar(frame, span, { y: top, height: bottom - top }))),
    axes(frame),
    svg("g", { "clip-path": "url(#inside)" }, interval(frame), certificates(frame), estimate(frame)),
    onsets(frame), threshold(frame), latest(frame), alertLanes(frame),
    svg("g", { id: "cursor" }));
}

function legend({ series, status, points, spans }) {
  const key = (kind, text) => html("span", {}, html("i", { class: `key ${kind}` }), text);
  return html("div", { class: "legend" },
    key("band", "proven range"),
    key("mean", "observed"),
    exists(status.threshold) && key("threshold", status.metric ? `target: ${series.better_high ? "below" : "above"} it is worse` : "threshold"),
    points.some((point) => exists(point.outlook)) && key("estimate", "outlook, an estimate"),
    spans.some(isCritical) && key("breach", "breached"),
    spans.some((span) => exists(span.onset)) && key("onset", `where a ${worsening(series)} began, an estimate`),
    points.some((point) => exists(point.certificate)) &&
      key("certificate", "certificate of a retrained model (randomised predictor, over its covered samples)"));
}

const HISTORY_NOTES = new Map([
  ["reading", " Reading the history from Kafka."],
  ["failed", " The history cannot be read from Kafka now, so points and incidents may be missing."],
]);

function showChart(series) {
  if (!series?.points.length) return show("chart");
  const frame = frameOf(series, Math.max(NARROWEST, byId("chart").clientWidth - 34));
  show("chart", html("section", { class: isOld(series) ? "card stale" : "card" },
    html("div", { class: "heading" }, html("h3", {}, `The true ${figureName(series)} of the recent samples`), zoomButtons(frame)),
    html("div", { id: "canvas", ...sliderAttributes(frame) }, plot(frame), html("div", { id: "tip", hidden: "" })),
    legend(frame),
    timeFields(frame),
    frame.missed && html("p", { class: "remark" }, "The range in the address holds none of these samples, so the chart shows them all."),
    note(`Along the bottom: ${exists(frame.points[0].second) ? "the time in UTC, and the count of " : ""}labelled samples.`,
      ` The band joins ${count(frame.points.length)} of ${count(Math.round(frame.to - frame.from), "record")}.`,
      frame.spans.some((span) => span.count > 1) && " A pale bar stands for several incidents and the calm between them.",
      isAuc(series.status) && ` ${AUC_NOTE}`,
      HISTORY_NOTES.get(series.history),
      html("span", { id: "handling" }, " For figures, point, touch, or use the arrow keys. To zoom, drag with a mouse, or use + and −."))));
  followPointer(frame);
}
