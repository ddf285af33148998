// One series over its samples: the recent interval as a band, the threshold, the certificates, the outlook, and a lane for each kind of alert.

const ALERT_KINDS = ["burn", "breach", "spike", "doubt", "uncertified", "certificate", "assumption", "stale", "outlook"];
const CRITICAL_KINDS = ["burn", "breach"];
const LANE = 17;
const AXIS = 40;
const NARROWEST = 160;

/** What the reader has chosen, and where the pointer is. */
const viewing = { windows: Infinity, pointer: null };

/** The samples that an incident covers; one that stands runs to the end. */
function spansOf(series) {
  return series.incidents
    .filter((incident) => incident.epoch === series.status.epoch && !incident.former)
    .map((incident) => ({ ...incident, from: incident.start[0], to: incident.end?.[0] ?? series.status.n }));
}

function frameOf(series, width) {
  const { status } = series;
  const all = series.points.map(pointOf);
  const wanted = status.n - viewing.windows * status.window;
  const from = Math.max(all.length === 1 || all[0].n <= status.n / 50 ? 0 : all[0].n - 1, wanted);
  const points = all.filter((_, place) => (all[place + 1]?.n ?? Infinity) > from);
  const spans = spansOf(series).filter((span) => span.to >= from);
  const lanes = ALERT_KINDS.filter((kind) => spans.some((span) => span.kind === kind));
  const narrow = width < 560;
  const [left, right, top, bottom] = [narrow ? 44 : 76, width - 14, 8, narrow ? 220 : 290];
  const [lowest, highest] = extent(points, series);
  const scaleY = linear(lowest, highest, bottom, top);
  return {
    series, status, points, spans, lanes, narrow, width, left, right, top, bottom, lowest, highest, from,
    foot: bottom + lanes.length * LANE + (lanes.length ? 6 : 0),
    x: linear(from, status.n, left, right),
    y: (value) => scaleY(Math.min(value ?? Infinity, 3 * highest)),
  };
}

function axes({ status, points, left, right, foot, lowest, highest, from, x, y }) {
  const days = (points.at(-1).second - points[0].second) / 86400;
  const when = (n) => {
    const [date, time] = dateAndTime(secondAt(points, n)) ?? [];
    return date && (days > 6 ? date : days > 1 ? `${date.slice(-5)} ${time.slice(0, 5)}` : time);
  };
  const brief = (value) => (value >= 1e5 || (value > 0 && value < 1e-4) ? value.toExponential() : String(value));
  return [
    ticks(lowest, highest, 6).map((value) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, brief(value)),
    ]),
    ticks(from, status.n, (right - left) / 110, 1).map((n) => {
      const anchor = x(n) > right - 24 ? "end" : "middle";
      return [
        svg("line", { class: "grid", x1: x(n), x2: x(n), y1: foot, y2: foot + 5 }),
        svg("text", { x: x(n), y: foot + 18, "text-anchor": anchor }, count(n)),
        svg("text", { class: "faint", x: x(n), y: foot + 33, "text-anchor": anchor }, when(n)),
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

function latest({ points, lowest, highest, x, y }) {
  const last = points.at(-1);
  return [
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

function threshold({ status, left, right, y }) {
  if (!exists(limitOf(status))) return null;
  const height = y(limitOf(status));
  return [
    svg("line", { class: "threshold", x1: left, x2: right, y1: height, y2: height }),
    svg("text", { class: "threshold-label", x: left + 22, y: height - 6 }, `${limitName(status)} ${limitOf(status)}`),
  ];
}

function bar({ left, x }, span, attributes) {
  const start = Math.max(left, x(span.from));
  const width = Math.max(3, x(span.to) - start);
  return svg("rect", { x: Math.min(start, x(span.to) - 3), width, ...attributes });
}

function onsets({ series, spans, from, top, bottom, left, x }) {
  const places = [...new Set(spans.map((span) => span.onset).filter((onset) => exists(onset) && onset >= from))];
  return places.map((onset) => [
    svg("line", { class: "onset", x1: x(onset), x2: x(onset), y1: places.length <= 8 ? top : bottom - 10, y2: bottom }),
    places.length <= 3 && x(onset) > left + 70 &&
      svg("text", { class: "onset-label", x: x(onset) - 5, y: top + 13, "text-anchor": "end" }, series.better_high ? "fall began" : "rise began"),
  ]);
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
  const { series, status, spans, width, left, right, top, bottom, foot } = frame;
  const label = `The true ${figureName(series)} over ${count(status.n, "sample")}`;
  return svg("svg", { class: "plot", width, height: foot + AXIS, role: "img", "aria-label": label },
    svg("clipPath", { id: "inside" }, svg("rect", { x: left, y: top, width: right - left, height: bottom - top })),
    svg("g", { class: "breach" }, spans.filter((span) => CRITICAL_KINDS.includes(span.kind) && span.count === 1)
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
    spans.some((span) => CRITICAL_KINDS.includes(span.kind)) && key("breach", "breached"),
    spans.some((span) => exists(span.onset)) && key("onset", "estimated onset"),
    points.some((point) => exists(point.certificate)) &&
      key("certificate", "certificate of a retrained model (randomised predictor, over its covered samples)"));
}

function zoomButtons({ status }, live) {
  const choices = [2, 20, 200].filter((windows) => live && (2 * windows * status.window <= status.n || windows === viewing.windows));
  return choices.length > 0 && html("div", { class: "zoom" }, [...choices, Infinity].map((windows) =>
    html("button", { type: "button", "data-windows": windows, "aria-pressed": String(windows === viewing.windows) },
      windows === Infinity ? "all" : `last ${count(windows * status.window)}`)));
}

const HISTORY_NOTES = new Map([
  ["reading", " Reading the history from Kafka."],
  ["failed", " The history cannot be read from Kafka now, so points and incidents may be missing."],
]);

function showPointer(frame) {
  const { series, points, spans, status, from, left, right, top, foot, width, x } = frame;
  const tip = byId("tip");
  tip.hidden = viewing.pointer === null || viewing.pointer < left - 8;
  if (tip.hidden) return show("cursor");
  const point = nearest(points.filter((each) => each.n >= from), from + ((viewing.pointer - left) / (right - left)) * (status.n - from));
  const standing = new Set(spans.filter((span) => span.from <= point.n && point.n <= span.to).map((span) => span.kind));
  const line = (name, value) => html("div", {}, html("span", {}, name), html("b", {}, value));
  show("cursor", svg("line", { class: "cursor", x1: x(point.n), x2: x(point.n), y1: top, y2: foot }));
  show("tip",
    line(`sample ${count(point.n)}`, timeText(point.second)),
    line("proven range", intervalText(point.lower, point.upper)),
    line("observed", plain(point.mean)),
    exists(point.certificate) && line(`certificate of v${point.posterior}`, status.metric ? certificateText(series, point.certificate) : upperText(point.certificate)),
    exists(point.outlook) && line("outlook, an estimate", plain(point.outlook)),
    standing.size > 0 && line("alerts", [...standing].join(", ")));
  const beside = x(point.n) > width / 2 ? x(point.n) - tip.offsetWidth - 12 : x(point.n) + 12;
  tip.style.left = `${Math.max(0, Math.min(beside, width - tip.offsetWidth))}px`;
}

function showChart(series, live) {
  if (!series?.points.length) return show("chart");
  const { status } = series;
  const frame = frameOf(series, Math.max(NARROWEST, byId("chart").clientWidth - 34));
  show("chart", html("section", { class: isOld(series) ? "card stale" : "card" },
    html("div", { class: "heading" }, html("h3", {}, `The true ${figureName(series)} of the recent samples`), zoomButtons(frame, live)),
    html("div", { id: "canvas" }, plot(frame), html("div", { id: "tip", hidden: "" })),
    legend(frame),
    note(`Along the bottom: labelled samples${exists(frame.points[0].second) ? ", and their time in UTC" : ""}.`,
      ` The band joins ${count(frame.points.length)} of ${count(status.n - frame.from, "record")}.`,
      frame.spans.some((span) => span.count > 1) && " A pale bar stands for several incidents and the calm between them.",
      isAuc(status) && ` ${AUC_NOTE}`,
      HISTORY_NOTES.get(series.history))));
  const canvas = byId("canvas");
  const move = (pointer) => {
    viewing.pointer = pointer;
    showPointer(frame);
  };
  canvas.onpointermove = canvas.onpointerdown = (event) => move(event.clientX - canvas.getBoundingClientRect().left);
  canvas.onpointerleave = () => move(null);
  showPointer(frame);
}
