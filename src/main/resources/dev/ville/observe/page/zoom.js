// Which samples the chart shows, and the controls that choose them.

const SECONDS = { m: 60, h: 3600, d: 86400 };
const LAST = new Map([["5m", "5 minutes"], ["1h", "hour"], ["1d", "day"], ["7d", "week"], ["30d", "30 days"]]);
const WHOLE_RANGE = { from: null, to: null, last: null };

const isNumber = (text) => /^\d+$/.test(text ?? "");

/** A time without a zone is in UTC, as all on the page are. */
const secondInAddress = (text) => secondOf(/T[\d:.]+$/.test(text) ? `${text}Z` : text);

/** The address gives each end as a sample's number or a time, or else how many samples or how long a time to go back. */
function rangeOf(all, status, { from, to, last }) {
  const first = all.length === 1 || all[0].n <= status.n / 50 ? 0 : all[0].n - 1;
  const end = (text, otherwise) => (text === null ? otherwise : isNumber(text) ? Number(text) : sampleAt(all, secondInAddress(text)));
  const [, amount, unit] = /^(\d+)([mhd])$/.exec(last ?? "") ?? [];
  const back = last === null ? first : isNumber(last) ? status.n - last : sampleAt(all, all.at(-1).second - amount * SECONDS[unit]);
  const range = { from: Math.max(first, end(from, back)), to: Math.min(status.n, end(to, status.n)) };
  const asked = [from, to, last].some((each) => each !== null);
  return range.from < range.to ? { ...range, first } : { from: first, to: status.n, first, missed: asked };
}

/** A range that reaches the newest sample grows with the series. */
function between({ status, first }, from, to) {
  const [start, end] = [Math.max(first, Math.floor(from)), Math.ceil(to)];
  return { from: start > first ? String(start) : null, to: end < status.n ? String(end) : null, last: null };
}

/** Keeps sample n where it is. A factor under 1 zooms in. */
const scaled = (frame, n, factor) => between(frame, n - factor * (n - frame.from), n + factor * (frame.to - n));

/** With some of the calm before it. */
function aroundOnset(frame) {
  const { onset, n } = frame.status;
  const from = onset - Math.max(10, (n - onset) / 3);
  return exists(onset) && from > frame.first && between(frame, from, n);
}

function presets(frame) {
  const { all, status } = frame;
  const length = all.at(-1).second - all[0].second;
  const secondsOf = (last) => parseInt(last, 10) * SECONDS[last.at(-1)];
  const byTime = [...LAST].filter(([last]) => secondsOf(last) <= length / 2 && secondsOf(last) >= length / 200);
  const bySamples = [2, 20, 200].map((windows) => windows * status.window).filter((n) => 2 * n <= status.n).map((n) => [String(n), count(n)]);
  const rise = aroundOnset(frame);
  return [
    rise && [`the ${worsening(frame.series)}`, rise],
    ...(byTime.length > 0 ? byTime : bySamples).map(([last, text]) => [`last ${text}`, { ...WHOLE_RANGE, last }]),
    ["all", WHOLE_RANGE],
  ].filter(Boolean);
}

/** A button that changes the address. */
const viewButton = (key, change, attributes, text) =>
  html("button", { type: "button", "data-key": key, "data-view": JSON.stringify(change), ...attributes }, text);

function zoomButtons(frame) {
  const now = view();
  return html("div", { class: "zoom", role: "group", "aria-label": "Range of the chart" },
    presets(frame).map(([text, range]) =>
      viewButton(text, range, { "aria-pressed": String(RANGE.every((key) => range[key] === now[key])) }, text)),
    html("button", { type: "button", id: "closer", "aria-label": "Zoom in" }, "+"),
    viewButton("out", between(frame, frame.from - (frame.to - frame.from), 2 * frame.to - frame.from), { "aria-label": "Zoom out" }, "−"));
}

function timeFields(frame) {
  const field = (end) => {
    const given = view()[end];
    const second = given === null || isNumber(given) ? secondAt(frame.all, frame[end]) : secondInAddress(given);
    return html("label", {}, end === "from" ? "From" : "to",
      html("input", { id: end, type: "datetime-local", step: 1, value: dateAndTime(second)?.join("T") ?? "" }));
  };
  return frame.all.at(-1).second > frame.all[0].second && html("div", { class: "times" }, field("from"), field("to"), "UTC");
}
