// The report's "What changed": for each slice, its share of the samples and its risk, before and after.

const SIDES = ["before", "after"];

/** As in the command's text, a small share keeps two digits. */
const percentText = (share) => `${share < 0.1 ? Number((100 * share).toPrecision(2)) : Math.round(100 * share)}%`;

/** Two bars on a scale from 0 to `most`, each with its figure. A slice that has no samples has no risk, and no bar. */
function barPair(title, values, most, text) {
  return html("div", { class: "pair", role: "cell" }, html("span", { class: "faint caption" }, title), SIDES.map((side, place) => [
    svg("svg", { class: "track", role: "img", "aria-label": side },
      exists(values[place]) && svg("rect", { class: side, width: `${(100 * values[place]) / most}%`, height: "100%", rx: 2 })),
    html("span", { class: "amount" }, text(values[place])),
  ]));
}

function changesCard(explanation, { monitor, segment, version, metric }) {
  const ofShown = explanation?.monitor === monitor && segment === null && version === null && (metric === null || metric === explanation.metric);
  if (!ofShown) return null;
  const { slices, shifts, risk, notes } = explanation;
  const means = SIDES.map((side) => explanation[side].mean);
  const risksOf = (slice) => SIDES.map((side) => slice[`risk_${side}`]);
  const most = Math.max(...[...means, ...[...slices, ...shifts].flatMap(risksOf)].filter(exists)) || 1;
  const titles = ["Share of samples", capitalised(risk)];
  const row = (name, aside, shares, risks) => html("div", { class: "change", role: "row" },
    html("div", { role: "rowheader" }, html("b", {}, name), html("div", { class: "faint" }, aside)),
    shares ? barPair(titles[0], shares, 1, percentText) : html("div", { role: "cell" }),
    barPair(titles[1], risks, most, unitsOf(explanation).plain));
  const sliceRow = (slice, aside) => row(named(slice.condition), aside, [slice.share_before, slice.share_after], risksOf(slice));
  const key = (side) => {
    const { name, n, from, to } = explanation[side];
    return html("p", { class: "faint" }, html("span", { class: `swatch ${side}` }), html("b", {}, side), `: ${name}, ${count(n)} in all`, from && `, ${spanText(from, to)}`);
  };
  return card("What changed",
    html("p", {}, explanation.summary),
    SIDES.map(key),
    html("div", { class: "changes", role: "table" },
      html("div", { class: "change titles faint", role: "row" }, ["Slice", slices.length + shifts.length > 0 ? titles[0] : "", titles[1]].map((title) => html("b", { role: "columnheader" }, title))),
      slices.map((slice) => sliceRow(slice, `${percentText(slice.part)} of the rise`)),
      shifts.map((slice) => sliceRow(slice, "Nearly all samples changed in this way, which may be the cause.")),
      row("All samples", null, null, means)),
    slices.length > 0 && note("This describes the rise, and proves no cause. Slices overlap, so their parts do not add up. A part passes 100% where the other samples got better."),
    notes.map((each) => note(named(each))));
}
