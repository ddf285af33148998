// From figures to positions.

const pointOf = ([n, second, lower, mean, upper, posterior, certificate, outlook]) =>
  ({ n, second, lower, mean, upper, posterior, certificate, outlook });

const linear = (from, to, start, end) => (value) =>
  Math.round(10 * (start + ((value - from) / (to - from || 1)) * (end - start))) / 10;

/** Round values between two others, at most about `most` of them. */
function ticks(from, to, most, smallestStep = 0) {
  const rough = Math.max((to - from) / most, smallestStep);
  if (!(rough > 0 && exists(rough))) return [from];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each >= rough);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(15)));
}

/**
 * The bottom and the top of the chart. One is the best that the figure can be: 0, or 1 for a metric such as recall. The first
 * few samples' bounds are near the worst, and would flatten all the rest.
 */
function extent(points, { status, better_high: high }, to) {
  const shortfalls = (values) => values.filter(exists).map((value) => (high ? 1 - value : value));
  const settled = Math.min(status.window / 5, to / 4);
  const values = points.filter((point) => point.n >= settled).flatMap((point) => [point.mean, high ? point.lower : point.upper, point.outlook]);
  const worst = Math.max(0, ...shortfalls([limitOf(status), ...values]));
  const certificates = shortfalls(points.map((point) => point.certificate));
  const reach = 1.12 * Math.max(worst, Math.min(1.5 * worst, Math.max(0, ...certificates))) || 1;
  return high ? [Math.max(0, 1 - reach), 1] : [0, reach];
}

function nearest(points, n) {
  return points.reduce((best, point) => (Math.abs(point.n - n) < Math.abs(best.n - n) ? point : best));
}

/** About when sample n came. */
function secondAt(points, n) {
  const after = points.findIndex((point) => point.n >= n);
  if (after <= 0) return points.at(after).second;
  const [a, b] = [points[after - 1], points[after]];
  return exists(a.second) && exists(b.second) ? a.second + ((n - a.n) / (b.n - a.n)) * (b.second - a.second) : null;
}

/** About which sample came at that time; NaN if the samples have no times. Before the first it is 0. */
function sampleAt(points, second) {
  const timed = points.filter((point) => exists(point.second));
  if (timed.length === 0 || !exists(second)) return NaN;
  const after = timed.findIndex((point) => point.second >= second);
  if (after <= 0) return after === 0 ? 0 : Infinity;
  const [a, b] = [timed[after - 1], timed[after]];
  return a.n + ((second - a.second) / (b.second - a.second)) * (b.n - a.n);
}

/** A row's interval against its threshold, which is always in the middle. It is in units of the loss, so worse is always to the right. */
function gauge(row, verdict = row.verdict) {
  if (!exists(row.threshold) || !exists(row.lower)) return null;
  const x = (value) => linear(0, 2 * row.threshold, 2, 86)(Math.min(value ?? Infinity, 2 * row.threshold));
  return svg("svg", { class: "gauge", width: 88, height: 14, "data-state": verdict, "aria-hidden": "true" },
    svg("line", { class: "track", x1: 2, x2: 86, y1: 7, y2: 7 }),
    svg("line", { class: "span", x1: x(row.lower), x2: x(row.upper), y1: 7, y2: 7 }),
    svg("line", { class: "mark", x1: 44, x2: 44, y1: 0, y2: 14 }));
}
