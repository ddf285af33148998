// A replay against its reference: whether the monitor is worse than before, and by how much.

function contrastRows({ name, text, percent, reference, now, difference }) {
  const units = unitsOf({ percent });
  const row = (title, side) => [title, count(side.n), units.plain(side.mean), units.interval(side.lower, side.upper)];
  return [
    html("p", {}, named(text)),
    table([named(name), "samples", "observed", "true value"], [
      row("reference", reference),
      row("this log", now),
      ["difference", "", units.difference(difference.value), units.differences(difference.lower, difference.upper)],
    ]),
  ];
}

/** Nothing for a segment or a version, or for a monitor that the reference lacks. */
function referenceCard(report, { monitor, segment, version }) {
  const own = segment === null && version === null ? report?.series.filter((series) => series.monitor === monitor) ?? [] : [];
  return own.length > 0 && card("Against the reference",
    own.map(contrastRows),
    report.guesses.filter((guess) => guess.startsWith(`${monitor}: `)).map((guess) => note(named(guess))),
    note("The difference is over the whole log. The verdict is about its latest samples."));
}
