// Joins a source to the views, and keeps the live page fresh.

const REFRESH_MS = 1000;
const USUAL_ROWS = 50;

const data = JSON.parse(byId("data").textContent);
const live = !data.input;
const source = live ? serverSource() : reportSource(data);

/** What is on the screen. */
const shown = { fleet: data.fleet, series: null, monitor: null, segment: null, version: null, answered: true, answeredAt: Date.now() };
let round = 0;
let timer;

function filterOf({ search, verdict, rows }) {
  return { text: (search ?? "").trim(), verdict: VERDICTS_WORST_FIRST.includes(verdict) ? verdict : "", rows: isNumber(rows) && rows > 0 ? Number(rows) : USUAL_ROWS };
}

/** Unless a monitor was chosen, the page follows the worst in the list, but does not hop between two that are as bad. */
function selection(fleet) {
  const place = Object.fromEntries(PLACE.map((key) => [key, view()[key]]));
  if (!isFollowing() || (live && !fleet.read_at)) return place;
  const [worst] = fleet.rows;
  const same = fleet.rows.find((row) => row.name === place.monitor);
  const stays = worst ? same?.verdict === worst.verdict && breachedParts(worst) <= breachedParts(same) : fleet.total > 0;
  return stays ? place : { monitor: worst?.name ?? null, segment: null, version: null, metric: null };
}

/** Why the figures cannot be taken for the present, if they cannot. */
function outage({ fleet, answered, answeredAt }) {
  if (!answered) return `Out of date: this instance of Ville has not answered since ${timeText(answeredAt / 1000)}.`;
  if (!live || fleet.current || !fleet.read_at) return null;
  return `Out of date: this instance of Ville has not been able to read Kafka since ${timeText(secondOf(fleet.read_at))}.`;
}

function absence({ fleet, monitor, segment, version, metric, why }) {
  if (live && !fleet.read_at) return "Reading the monitors' status from Kafka.";
  if (monitor === null) return fleet.total > 0 ? "No monitor is chosen." : "No monitor has had a sample yet. Send some with 'ville send FILE', and they appear here.";
  if (!why) return ["There is no monitor named “", named(monitor), `”. ${source.unknown} `, fleet.total > 0 && html("a", { href: "#" }, "Show the worst monitor.")];
  const isPart = (segment ?? version ?? metric) !== null;
  return [named(segment ?? version ?? monitor), metric && [" › ", named(metric)], " ", why, " ",
    isPart && html("a", { href: linkTo({ monitor }) }, "Show ", named(monitor), ".")];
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
  showFleet(fleet, filterOf(view()), shown);
  showSeries(shown.series, fleet.now, absence(shown));
  if (!live) showReport(data, shown);
}

/** An answer that a later request has overtaken is dropped. */
async function refresh(known) {
  const mine = ++round;
  clearTimeout(timer);
  let next;
  try {
    const fleet = known ?? await source.fleet(filterOf(view()));
    const place = selection(fleet);
    const series = place.monitor === null ? null : await source.series(place);
    const why = place.monitor !== null && !series && await source.absence(place);
    next = { fleet, series, why, ...place, answered: true, answeredAt: Date.now() };
  } catch {
    next = { answered: false };
  }
  if (mine !== round) return;
  if (next.answered && selector(next) !== selector(shown)) pointer.n = null;
  if (next.answered && isFollowing()) amendAddress(Object.fromEntries(PLACE.map((key) => [key, next[key]])));
  Object.assign(shown, next);
  if (live) timer = setTimeout(() => refresh(), REFRESH_MS * (document.hidden ? 10 : 1));
  draw();
}

/** Whoever zooms or opens the statistics is reading this series, so the page no longer turns to another. */
function changeView(change) {
  const ofList = OF_LIST.some((key) => key in change);
  amendAddress(change, ofList && isFollowing());
  if (!ofList) draw();
  return refresh();
}

const showSearch = () => (byId("search").value = view().search ?? "");

byId("search").addEventListener("input", ({ target }) => changeView({ search: target.value.trim() || null }));
byId("search").addEventListener("keydown", async ({ key }) => {
  if (key !== "Enter") return;
  await refresh();
  const [row] = shown.fleet.rows;
  const byName = row?.name.toLowerCase().includes(filterOf(view()).text.toLowerCase());
  byId("rows").querySelector(byName ? ".row" : ".part")?.click();
});
byId("more").addEventListener("click", () => changeView({ rows: String(4 * filterOf(view()).rows) }));
byId("browse").addEventListener("click", () => {
  list.open = !list.open;
  draw();
});
byId("chart").addEventListener("change", ({ target: { id, value } }) => changeView({ [id]: value ? `${value}Z` : null, last: null }));
document.addEventListener("click", async (event) => {
  const [control, copier, link] = ["[data-view]", "[data-copy]", "a[href^='#']"].map((kind) => event.target.closest(kind));
  if (control) {
    event.preventDefault();
    changeView(JSON.parse(control.dataset.view));
  } else if (copier) {
    await copy(copier.previousElementSibling);
    draw();
  } else if (link?.hash === location.hash) {
    // A link to the monitor that the page chose makes it the reader's choice, and fires no event.
    amendAddress({}, false);
  }
});
addEventListener("hashchange", async () => {
  showSearch();
  list.open = false;
  await refresh();
  byId("title").scrollIntoView({ block: "nearest" });
});
let chartWidth;
new ResizeObserver(([{ contentRect: { width } }]) => {
  if (width !== chartWidth) requestAnimationFrame(() => showChart(shown.series));
  chartWidth = width;
}).observe(byId("chart"));
document.addEventListener("visibilitychange", () => refresh());
showSearch();
refresh(live && OF_LIST.every((key) => view()[key] === null) ? data.fleet : undefined);
