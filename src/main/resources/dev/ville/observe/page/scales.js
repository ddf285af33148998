// From figures to positions.

const pointOf = ([n, second, lower, mean, upper, posterior, certificate]) =>
  ({ n, second, lower, mean, upper, posterior, certificate });

const linear = (from, to, start, end) => (value) =>
  Math.round(10 * (start + ((value - from) / (to - from || 1)) * (end - start))) / 10;

/** Round values between two others, at most about `most` of them. */
function ticks(from, to, most, smallestStep = 0) {
  const rough = Math.max((to - from) / most, smallestStep);
  if (!(rough > 0)) return [from];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each >= rough);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(15)));
}

/** The top of the chart. The first few samples' bounds are near the largest loss, and would flatten all the rest. */
function ceiling(points, status) {
  const settled = Math.min(status.window / 5, status.n / 4);
  const values = points.filter((point) => point.n >= settled).flatMap((point) => [point.mean, point.upper]);
  const highest = Math.max(status.threshold ?? 0, ...values.filter(exists));
  const certificates = points.map((point) => point.certificate).filter(exists);
  return 1.12 * Math.max(highest, Math.min(1.5 * highest, Math.max(0, ...certificates))) || 1;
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

/** A row's interval against its threshold, which is always in the middle. */
function gauge(row) {
  if (!exists(row.threshold) || !exists(row.lower)) return null;
  const x = (value) => linear(0, 2 * row.threshold, 2, 86)(Math.min(value ?? Infinity, 2 * row.threshold));
  return svg("svg", { class: "gauge", width: 88, height: 14, "data-state": row.verdict, "aria-hidden": "true" },
    svg("line", { class: "track", x1: 2, x2: 86, y1: 7, y2: 7 }),
    svg("line", { class: "span", x1: x(row.lower), x2: x(row.upper), y1: 7, y2: 7 }),
    svg("line", { class: "mark", x1: 44, x2: 44, y1: 0, y2: 14 }));
}
