// Joins a source to the views, and keeps the live page fresh.

const REFRESH_MS = 1000;

const data = JSON.parse(byId("data").textContent);
const live = !data.input;
const source = live ? serverSource() : reportSource(data);
const filter = { text: "", verdict: "", rows: 50 };

/** What is on the screen. While the address selects nothing, that is the monitor `followed`. */
const shown = { fleet: data.fleet, series: null, monitor: null, segment: null, followed: null, answered: true, answeredAt: Date.now() };
let round = 0;
let timer;

/** The page follows the worst monitor, but does not hop between two that have the same verdict. */
function selection(fleet) {
  const chosen = new URLSearchParams(location.hash.slice(1));
  if (chosen.has("monitor")) return Object.fromEntries(PLACE.map((key) => [key, chosen.get(key)]));
  const [worst] = fleet.rows;
  const same = fleet.rows.find((row) => row.name === shown.followed);
  if (worst && (same?.verdict !== worst.verdict || breachedParts(worst) > breachedParts(same))) shown.followed = worst.name;
  return { monitor: shown.followed, segment: null, version: null, metric: null };
}

/** Why the figures cannot be taken for the present, if they cannot. */
function outage({ fleet, answered, answeredAt }) {
  if (!answered) return `Out of date: this instance of Ville has not answered since ${timeText(answeredAt / 1000)}.`;
  if (!live || fleet.current || !fleet.read_at) return null;
  return `Out of date: this instance of Ville has not been able to read Kafka since ${timeText(secondOf(fleet.read_at))}.`;
}

function absence({ fleet, monitor, segment, version, metric }) {
  if (live && !fleet.read_at) return "Reading the monitors' status from Kafka.";
  if (monitor === null) return "No monitor has had a sample yet. Send some with 'ville send FILE', and they appear here.";
  return [named(segment ?? version ?? monitor), metric && [" › ", named(metric)], ` ${source.absence}`,
    live && version && " A version that has gone quiet is retired."];
}

/** It says "live" only while no monitor has a backlog. */
function liveness(fleet, problem) {
  const { behind } = fleet;
  if (problem || !fleet.current) return html("span", {}, problem ? "out of date" : "starting");
  if (!behind) return html("span", { class: "pulse" }, "live");
  return html("span", { class: behind.long && "far-behind", title: behind.text },
    behind.monitors > 1 ? `Worst of ${count(behind.monitors, "monitor")}: ` : fleet.total > 1 && "1 monitor: ",
    behind.records > 0 && `${count(behind.records, "record")} behind, `, `as of ${timeText(secondOf(behind.as_of))}`);
}

function draw() {
  const { fleet } = shown;
  const problem = outage(shown);
  document.body.classList.toggle("out-of-date", Boolean(problem));
  show("notices",
    problem && html("p", { class: "notice" }, problem, " What follows is the last known, and may no longer be true."),
    fleet.partial && html("p", { class: "notice" }, "The fleet has more segments than this page has room for. Some that have no alert may be missing."));
  show("source", live
    ? [liveness(fleet, problem), html("a", { href: "metrics" }, "Metrics"), html("a", { href: "api/v1/monitors" }, "JSON")]
    : html("span", {}, "Replay of ", named(data.input.files.at(-1).split(/[\\/]/).at(-1)), ", as the data ended"));
  const worst = VERDICTS_WORST_FIRST.find((verdict) => fleet.verdicts[verdict] > 0);
  document.title = [problem ? "Out of date" : worst && `${count(fleet.verdicts[worst])} ${words(worst)}`, "Ville"].filter(Boolean).join(" · ");
  showFleet(fleet, filter, shown.monitor);
  showSeries(shown.series, fleet.now, absence(shown));
  if (!live) showReport(data, shown);
}

/** An answer that a later request has overtaken is dropped. */
async function refresh(known) {
  const mine = ++round;
  clearTimeout(timer);
  let next;
  try {
    const fleet = known ?? await source.fleet(filter);
    const place = selection(fleet);
    const series = place.monitor === null ? null : await source.series(place);
    next = { fleet, series, ...place, answered: true, answeredAt: Date.now() };
  } catch {
    next = { answered: false };
  }
  if (mine !== round) return;
  Object.assign(shown, next);
  if (live) timer = setTimeout(() => refresh(), REFRESH_MS * (document.hidden ? 10 : 1));
  draw();
}

function narrowTo(change) {
  Object.assign(filter, change);
  refresh();
}

byId("search").addEventListener("input", (event) => narrowTo({ text: event.target.value }));
byId("more").addEventListener("click", () => narrowTo({ rows: 4 * filter.rows }));
byId("counts").addEventListener("click", ({ target: { dataset: { state: verdict } } }) => {
  if (verdict) narrowTo({ verdict: verdict === filter.verdict ? "" : verdict });
});
byId("chart").addEventListener("click", ({ target: { dataset: { windows } } }) => {
  if (windows) {
    viewing.windows = Number(windows);
    draw();
  }
});
addEventListener("hashchange", async () => {
  await refresh();
  byId("summary").scrollIntoView({ block: "nearest" });
});
addEventListener("resize", () => showChart(shown.series, live));
document.addEventListener("visibilitychange", () => refresh());
refresh(live ? data.fleet : undefined);
