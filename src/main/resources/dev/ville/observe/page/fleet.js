// The counts in the header, and the list of monitors.

const STATES_WORST_FIRST = ["breached", "stale", "unreadable", "uncertified", "warming_up", "no_threshold", "certified"];

function fleetRow(row, selected) {
  const others = (row.firing ?? []).filter((kind) => !["breach", "uncertified", "stale"].includes(kind));
  const trouble = [
    row.was && `was ${words(row.was)}`,
    row.breached_segments && `${count(row.breached_segments, "segment")} breached`,
    row.breaches > (row.state === "breached" ? 1 : 0) + (row.breached_segments ?? 0) && `${breaches(row.breaches)} in all`,
    others.length > 0 && `${others.join(", ")} alert`,
  ].filter(Boolean);
  return html("a", { class: "row", href: linkTo(row.name), "aria-current": row.name === selected && "true" },
    named(row.name), pill(row.state),
    html("span", { class: "faint" }, exists(row.lower) && intervalText(row.lower, row.upper), row.clipped && " (clipped)"),
    gauge(row) ?? html("span", {}),
    trouble.length > 0 && html("span", { class: "trouble" }, trouble.join(" · ")));
}

function showFleet(fleet, filter, selected) {
  show("counts", STATES_WORST_FIRST.filter((state) => fleet.counts[state] > 0 || state === filter.state).map((state) =>
    html("button", { type: "button", class: "pill", "data-state": state, "aria-pressed": String(state === filter.state) },
      `${count(fleet.counts[state] ?? 0)} ${words(state)}`)));
  byId("fleet").hidden = fleet.total <= 1 && !filter.text && !filter.state;
  show("rows", fleet.rows.map((row) => fleetRow(row, selected)), fleet.matched === 0 && note("No monitor matches."));
  const more = byId("more");
  more.hidden = fleet.matched <= fleet.rows.length;
  more.disabled = fleet.rows.length < filter.rows;
  more.textContent = `The worst ${count(fleet.rows.length)} of ${count(fleet.matched)}. ${more.disabled ? "Search for others." : "Show more"}`;
}
