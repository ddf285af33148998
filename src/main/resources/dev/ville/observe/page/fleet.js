// The counts in the header, and the list of monitors.

const VERDICTS_WORST_FIRST = ["breached", "stale", "unreadable", "doubtful", "uncertified", "warming_up", "no_threshold", "certified"];

/** What a stale series' verdict leaves unsaid. */
const staleText = (row) => row.was && (row.verdict === "stale" ? `state was ${words(row.was)}` : "labels have stopped");

const breachedParts = (row) => (row.breached_segments ?? 0) + (row.breached_versions ?? 0);

/** For a monitor that is not breached as a whole. */
const partPill = ({ breached_segments: segments = 0, breached_versions: versions = 0 }) =>
  pill("breached", `${versions === 0 ? "segment" : segments === 0 ? "version" : "part"}${segments + versions > 1 ? "s" : ""} breached`);

/** Those of the metric that decides the verdict. Before any label, its outlook is all there is. */
function rowFigures(row) {
  const figures = exists(row.lower) ? rowInterval(row) : row.outlook && `estimate ${estimateText(row)}`;
  return row.figure ? [figureLabel(row), " ", html("span", { class: "whole" }, figures)] : [figures, row.clipped && " (clipped)"];
}

function fleetRow(row, here) {
  const inPart = row.verdict !== "breached" && breachedParts(row) > 0;
  const deciding = row.deciding ?? row;
  const firing = row.firing ?? [];
  const said = ["breach", "uncertified", "stale", "doubt", "burn", firing.includes("burn") && "spike"];
  const others = firing.filter((kind) => !said.includes(kind));
  const standing = (row.verdict === "breached" ? 1 : 0) + breachedParts(row);
  const trouble = [
    staleText(row),
    row.far_behind && "far behind",
    row.verdict === "doubtful" && deciding.holes && count(deciding.holes, "hole"),
    inPart && `${words(row.verdict)} as a whole`,
    breachedParts(row) > (row.parts?.filter((part) => part.breached).length ?? 0) && `${count(breachedParts(row), "part")} breached`,
    Math.max(row.breaches ?? 0, row.burns ?? 0) > standing && `${criticalText(row.breaches, row.burns)} in all`,
    others.length > 0 && `${others.join(", ")} alert`,
  ].filter(Boolean);
  const isHere = ({ segment = null, version = null }) => row.name === here.monitor && segment === here.segment && version === here.version;
  return html("div", { class: "entry" },
    html("a", { class: "row", href: linkTo({ monitor: row.name }), "aria-current": isHere({}) && "true" },
      named(row.name), inPart ? partPill(row) : pill(row.verdict),
      html("span", { class: "faint" }, rowFigures(deciding)),
      gauge(deciding, inPart ? "" : row.verdict) ?? html("span", {}),
      trouble.length > 0 && html("span", { class: "trouble" }, trouble.join(" · "))),
    (row.parts ?? []).map((part) =>
      html("a", { class: "part", href: linkTo({ ...part, monitor: row.name }), "data-state": part.breached && "breached", "aria-current": isHere(part) && "true" },
        partName(part), part.breached && " is breached")));
}

/** A monitor with a breached segment or version is counted among the breached. */
function countText({ verdicts, breached_in_part: inPart }, verdict) {
  const text = `${count(verdicts[verdict] ?? 0)} ${words(verdict)}`;
  if (verdict !== "breached" || inPart === 0) return text;
  return inPart === verdicts.breached ? `${text} in part` : `${text} (${count(inPart)} only in part)`;
}

/** On a narrow screen, whether the list is open although nothing filters it. */
const list = { open: false };

function showFleet(fleet, filter, here) {
  const filtered = Boolean(filter.text || filter.verdict);
  show("counts", VERDICTS_WORST_FIRST.filter((verdict) => fleet.verdicts[verdict] > 0 || verdict === filter.verdict).map((verdict) =>
    viewButton(verdict, { verdict: verdict === filter.verdict ? null : verdict },
      { class: "pill", "data-state": verdict, "aria-pressed": String(verdict === filter.verdict) }, countText(fleet, verdict))));
  byId("fleet").hidden = fleet.total <= 1 && !filtered && !byId("fleet").contains(document.activeElement);
  byId("fleet").classList.toggle("folded", !list.open && !filtered);
  Object.assign(byId("browse"), { hidden: filtered, ariaExpanded: String(list.open), textContent: list.open ? "Hide" : `All ${count(fleet.total)}` });
  show("rows", fleet.rows.map((row) => fleetRow(row, here)), fleet.matched === 0 && note("No monitor, segment or version matches."));
  const more = byId("more");
  const [complete, capped] = [fleet.matched <= fleet.rows.length, fleet.rows.length < filter.rows];
  if (more === document.activeElement && (complete || capped)) byId("rows").querySelector(".entry:last-of-type a")?.focus();
  Object.assign(more, { hidden: complete, disabled: capped });
  more.textContent = `The worst ${count(fleet.rows.length)} of ${count(fleet.matched)}. ${capped ? "Search for others." : "Show more"}`;
}
