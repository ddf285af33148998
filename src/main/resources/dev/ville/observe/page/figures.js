// Numbers and times for people. As in the class Figures, a bound is rounded outward, so the text claims no more than was proven.

const DIGITS = 4;

const exists = (value) => typeof value === "number" && Number.isFinite(value);

/** Works on the decimal digits, since scaling by a power of ten would itself round. */
function roundedToward(direction, value) {
  const [mantissa, exponent] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  if (digits.length <= DIGITS) return value;
  const kept = Number(digits.slice(0, DIGITS)) + (Math.sign(value) === direction ? 1 : 0);
  return Math.sign(value) * Number(`${kept}e${Number(exponent) - DIGITS + 1}`);
}

/** Writes figures as the class Notation does: as they are, or as percentages, which differ by points. */
function notation(percent) {
  const written = (value, unit) => {
    const [mantissa, exponent] = value.toExponential().split("e");
    return percent ? `${Number(`${mantissa}e${Number(exponent) + 2}`)}${unit}` : String(value);
  };
  const writer = (round) => (value, unit = "%") => (exists(value) ? written(round(value), unit) : "none");
  const plain = writer((value) => Number(value.toPrecision(DIGITS)));
  const [upper, lower] = [1, -1].map((direction) => writer((value) => roundedToward(direction, value)));
  const interval = (low, high, units = []) => {
    if (!exists(low)) return "none";
    return exists(high) ? `${lower(low, units[0])} to ${upper(high, units[1])}` : `at least ${lower(low, units[1])}`;
  };
  return {
    plain, upper, lower, interval,
    exact: writer((value) => value),
    difference: (value) => plain(value, " points"),
    differences: (low, high) => (!exists(low) && exists(high) ? `at most ${upper(high, " points")}` : interval(low, high, ["", " points"])),
  };
}

const BARE = notation(false);
const PERCENT = notation(true);

/** For the figures of a series, a row or a table. */
const unitsOf = ({ percent }) => (percent ? PERCENT : BARE);

/** For those of a series that stay in units of its loss. */
const lossUnitsOf = (series) => (series.loss_percent ? PERCENT : BARE);

function count(number, noun) {
  const digits = number.toLocaleString("en-US");
  return noun ? `${digits} ${noun}${number === 1 ? "" : "s"}` : digits;
}

/** Such as "2 breaches and 1 burn". */
const criticalText = (breaches = 0, burns = 0) =>
  [breaches > 0 && (breaches === 1 ? "1 breach" : `${count(breaches)} breaches`), burns > 0 && count(burns, "burn")].filter(Boolean).join(" and ");

function duration(seconds) {
  const [size, unit] = [[86400, "day"], [3600, "hour"], [60, "minute"]].find(([each]) => seconds >= 2 * each) ?? [1, "second"];
  return count(Math.floor(Math.max(0, seconds) / size), unit);
}

const secondOf = (time) => Date.parse(time) / 1000;

/** The date and the time of day, in UTC. */
function dateAndTime(second) {
  const date = new Date(second * 1000);
  return exists(second) && exists(date.getTime()) ? date.toISOString().replace(/\.\d+Z$/, "").split("T") : null;
}

const timeText = (second) => dateAndTime(second)?.concat("UTC").join(" ") ?? "";

/** The same moment by the reader's clock; nothing if that is UTC. */
function localText(second) {
  const date = new Date(second * 1000);
  const parts = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" };
  return exists(second) && date.getTimezoneOffset() !== 0 && `${date.toLocaleString("en-GB", parts)}, your time`;
}

/** From one time to another, with the date once if they share it. */
function spanText(from, to) {
  const [start, end] = [from, to].map((time) => dateAndTime(secondOf(time)));
  return start && end && `${start.join(" ")} to ${start[0] === end[0] ? end[1] : end.join(" ")} UTC`;
}

const words = (label) => label.replaceAll("_", " ");

const RISKS = new Map([
  ["zero-one", "error rate"],
  ["absolute", "mean absolute error"],
  ["squared", "mean squared error"],
  ["given", "mean loss"],
  ["misranking", "share of negatives that outrank a positive"],
  ["relative", "mean relative error"],
  ["cost", "mean cost"],
  ["mismatch-rate", "share of errors among the positive labels and predictions"],
  ["out-of-tolerance-rate", "share beyond the tolerance"],
  ["miss-rate", "miss rate"],
  ["false-positive-rate", "false-positive rate"],
  ["false-discovery-rate", "false-discovery rate"],
]);

/** What a series' risk is called in units of its loss. */
const lossName = ({ status }) => RISKS.get(status.loss_name) ?? `mean ${status.loss_name} loss`;

/** The same, clipping included. */
function riskName(series) {
  const { clip } = series.status;
  return exists(clip) ? `${lossName(series)} (clipped at ${lossUnitsOf(series).exact(clip)})` : lossName(series);
}

/** What a series' figures are: its metric, or else its risk. */
const figureName = (series) => series.figure ?? riskName(series);

const shortName = (series) => series.figure ?? lossName(series);

const worsening = ({ better_high: high }) => (high ? "fall" : "rise");

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

const limitName = (status) => (status.metric ? "target" : "threshold");

/** A row's or a record's threshold, in the units in which it is shown. */
const limitOf = ({ metric, threshold }) => (metric ? metric.target : threshold);

/** A row's recent figures, in its metric's units if it has one. */
const inUnits = (row) => row.metric ?? { lower: row.lower, value: row.mean, upper: row.upper, target: row.threshold };

const rowInterval = (row) => unitsOf(row).interval(inUnits(row).lower, inUnits(row).upper);

const rowObserved = (row) => unitsOf(row).plain(inUnits(row).value);

/** A certificate in a series' units, which is a lower bound where more is better. */
const certificateText = (series, bound) =>
  (series.better_high ? `at least ${unitsOf(series).lower(bound)}` : `at most ${unitsOf(series).upper(bound)}`);
