// Reading figures off the chart, and zooming into it: by mouse, by touch and by keyboard.

/** Fewer pixels are a click. */
const SHORTEST_DRAG = 8;

/** The sample that is pointed at, and the one at which a drag began. */
const pointer = { n: null, draggedFrom: null };

const pointsInView = ({ points, from, to }) => points.filter((point) => from <= point.n && point.n <= to);

function readings({ series, spans }, point) {
  const units = unitsOf(series);
  const standing = new Set(spans.filter((span) => span.from <= point.n && point.n <= span.to).map((span) => span.kind));
  return [
    [`sample ${count(point.n)}`, timeText(point.second)],
    ["proven range", units.interval(point.lower, point.upper)],
    ["observed", units.plain(point.mean)],
    exists(point.certificate) && [`retrained v${point.posterior}`, certificateText(series, point.certificate)],
    exists(point.outlook) && ["outlook, an estimate", units.plain(point.outlook)],
    standing.size > 0 && ["alerts", [...standing].join(", ")],
  ].filter(Boolean);
}

/** To a screen reader, the chart is a slider over its points. */
function sliderAttributes(frame) {
  const point = nearest(frame.points, pointer.n ?? frame.to);
  return {
    tabindex: 0, role: "slider", "aria-label": `The true ${figureName(frame.series)}, by sample`, "aria-describedby": "handling",
    "aria-valuemin": Math.floor(frame.from), "aria-valuemax": Math.ceil(frame.to), "aria-valuenow": point.n,
    "aria-valuetext": readings(frame, point).map((line) => line.join(" ").trim()).join(", "),
  };
}

function showPointer(frame) {
  const { top, bottom, foot, width, x } = frame;
  const [tip, points] = [byId("tip"), pointsInView(frame)];
  filled(byId("canvas"), sliderAttributes(frame), []);
  tip.hidden = pointer.n === null || points.length === 0;
  const ends = pointer.draggedFrom !== null && pointer.n !== null && [x(pointer.draggedFrom), x(pointer.n)];
  const point = !tip.hidden && nearest(points, pointer.n);
  show("cursor",
    point && svg("line", { class: "cursor", x1: x(point.n), x2: x(point.n), y1: top, y2: foot }),
    ends && svg("rect", { class: "dragged", x: Math.min(...ends), width: Math.abs(ends[1] - ends[0]), y: top, height: bottom - top }));
  if (!point) return;
  show("tip", readings(frame, point).map(([name, value]) => html("div", {}, html("span", {}, name), html("b", {}, value))));
  const beside = x(point.n) > width / 2 ? x(point.n) - tip.offsetWidth - 12 : x(point.n) + 12;
  tip.style.left = `${Math.max(0, Math.min(beside, width - tip.offsetWidth))}px`;
}

function handleKey(frame, event, pointAt) {
  const points = pointsInView(frame);
  const here = points.length > 0 ? points.indexOf(nearest(points, pointer.n ?? frame.to)) : 0;
  const stride = Math.ceil(points.length / 10);
  const step = { ArrowLeft: -1, ArrowRight: 1, PageDown: -stride, PageUp: stride, Home: -Infinity, End: Infinity }[event.key];
  const factor = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (step) pointAt(points[Math.max(0, Math.min(here + step, points.length - 1))]?.n ?? null);
  else if (factor) changeView(scaled(frame, points[here]?.n ?? frame.to, factor));
  else if (event.key === "0") changeView(WHOLE_RANGE);
  else if (event.key === "Escape") pointAt(null);
  else return;
  event.preventDefault();
}

/** A finger slides along the figures, which stay when it lifts. Only a mouse drags out a range. */
function followPointer(frame) {
  const { from, to, left, right, x } = frame;
  const canvas = byId("canvas");
  const pointAt = (n) => {
    pointer.n = n;
    showPointer(frame);
  };
  const sampleUnder = (event) =>
    from + (to - from) * Math.max(0, Math.min(1, (event.clientX - canvas.getBoundingClientRect().left - left) / (right - left)));
  canvas.onpointermove = (event) => pointAt(sampleUnder(event));
  canvas.onpointerdown = (event) => {
    if (event.pointerType === "mouse" && event.button === 0) {
      pointer.draggedFrom = sampleUnder(event);
      canvas.setPointerCapture(event.pointerId);
    }
    pointAt(sampleUnder(event));
  };
  canvas.onpointerup = (event) => {
    const ends = [pointer.draggedFrom ?? sampleUnder(event), sampleUnder(event)];
    pointer.draggedFrom = null;
    if (Math.abs(x(ends[1]) - x(ends[0])) >= SHORTEST_DRAG) changeView(between(frame, Math.min(...ends), Math.max(...ends)));
    else showPointer(frame);
  };
  canvas.onpointerleave = (event) => {
    if (event.pointerType === "mouse") pointAt(null);
  };
  canvas.onfocus = () => pointAt(pointer.n ?? to);
  canvas.onblur = (event) => {
    // The buttons zoom into the sample that was pointed at.
    if (!event.relatedTarget?.closest(".zoom")) pointAt(null);
  };
  byId("closer").onclick = () => changeView(scaled(frame, Math.max(from, Math.min(pointer.n ?? to, to)), 0.5));
  canvas.onkeydown = (event) => handleKey(frame, event, pointAt);
  showPointer(frame);
}
