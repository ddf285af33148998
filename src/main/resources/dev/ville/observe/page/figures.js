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

const plain = (value) => (exists(value) ? String(Number(value.toPrecision(DIGITS))) : "none");
const upperText = (bound) => (exists(bound) ? String(roundedToward(1, bound)) : "none");
const lowerText = (bound) => (exists(bound) ? String(roundedToward(-1, bound)) : "none");

function intervalText(lower, upper) {
  if (!exists(lower)) return "none";
  return exists(upper) ? `${lowerText(lower)} to ${upperText(upper)}` : `at least ${lowerText(lower)}`;
}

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
  ["cost", "mean cost"],
  ["mismatch-rate", "share of errors among the positive labels and predictions"],
  ["out-of-tolerance-rate", "share beyond the tolerance"],
  ["miss-rate", "miss rate"],
  ["false-positive-rate", "false-positive rate"],
  ["false-discovery-rate", "false-discovery rate"],
]);

/** What a record's risk is called in units of its loss, clipping included. */
function riskName(record) {
  const name = RISKS.get(record.loss_name) ?? `mean ${record.loss_name} loss`;
  return exists(record.clip) ? `${name} (clipped at ${record.clip})` : name;
}

/** What a series' figures are: its metric, or else its risk. */
const figureName = (series) => series.figure ?? riskName(series.status);

const shortName = (series) => series.figure ?? "risk";

const limitName = (status) => (status.metric ? "target" : "threshold");

/** A row's or a record's threshold, in the units in which it is shown. */
const limitOf = ({ metric, threshold }) => (metric ? metric.target : threshold);

/** A row's recent figures, in its metric's units if it has one. */
const inUnits = (row) => row.metric ?? { lower: row.lower, value: row.mean, upper: row.upper, target: row.threshold };

const rowInterval = (row) => intervalText(inUnits(row).lower, inUnits(row).upper);

/** A certificate in a series' units, which is a lower bound where more is better. */
const certificateText = (series, bound) => (series.better_high ? `at least ${lowerText(bound)}` : `at most ${upperText(bound)}`);
