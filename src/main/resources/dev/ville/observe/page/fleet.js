// The counts in the header, and the list of monitors.

const VERDICTS_WORST_FIRST = ["breached", "stale", "unreadable", "doubtful", "uncertified", "warming_up", "no_threshold", "certified"];

/** What a stale series' verdict leaves unsaid. */
const staleText = (row) => row.was && (row.verdict === "stale" ? `state was ${words(row.was)}` : "labels have stopped");

const breachedParts = (row) => (row.breached_segments ?? 0) + (row.breached_versions ?? 0);

/** Those of the metric that decides the verdict. Before any label, its outlook is all there is. */
function rowFigures(row) {
  const figures = exists(row.lower) ? rowInterval(row) : row.outlook && `estimate ${estimateText(row)}`;
  return row.figure ? [figureLabel(row), " ", html("span", { class: "whole" }, figures)] : [figures, row.clipped && " (clipped)"];
}

function fleetRow(row, selected) {
  const deciding = row.deciding ?? row;
  const firing = row.firing ?? [];
  const said = ["breach", "uncertified", "stale", "doubt", firing.includes("burn") && "spike"];
  const others = firing.filter((kind) => !said.includes(kind));
  const standing = (row.verdict === "breached" ? 1 : 0) + breachedParts(row);
  const trouble = [
    staleText(row),
    row.far_behind && "far behind",
    row.verdict === "doubtful" && deciding.holes && count(deciding.holes, "hole"),
    row.breached_segments && `${count(row.breached_segments, "segment")} breached`,
    row.breached_versions && `${count(row.breached_versions, "version")} breached`,
    Math.max(row.breaches ?? 0, row.burns ?? 0) > standing && `${criticalText(row.breaches, row.burns)} in all`,
    others.length > 0 && `${others.join(", ")} alert`,
  ].filter(Boolean);
  return html("a", { class: "row", href: linkTo({ monitor: row.name }), "aria-current": row.name === selected && "true" },
    named(row.name), pill(row.verdict),
    html("span", { class: "faint" }, rowFigures(deciding)),
    gauge(deciding, row.verdict) ?? html("span", {}),
    trouble.length > 0 && html("span", { class: "trouble" }, trouble.join(" · ")));
}

function showFleet(fleet, filter, selected) {
  show("counts", VERDICTS_WORST_FIRST.filter((verdict) => fleet.verdicts[verdict] > 0 || verdict === filter.verdict).map((verdict) =>
    html("button", { type: "button", class: "pill", "data-state": verdict, "aria-pressed": String(verdict === filter.verdict) },
      `${count(fleet.verdicts[verdict] ?? 0)} ${words(verdict)}`)));
  byId("fleet").hidden = fleet.total <= 1 && !filter.text && !filter.verdict;
  show("rows", fleet.rows.map((row) => fleetRow(row, selected)), fleet.matched === 0 && note("No monitor matches."));
  const more = byId("more");
  more.hidden = fleet.matched <= fleet.rows.length;
  more.disabled = fleet.rows.length < filter.rows;
  more.textContent = `The worst ${count(fleet.rows.length)} of ${count(fleet.matched)}. ${more.disabled ? "Search for others." : "Show more"}`;
}
