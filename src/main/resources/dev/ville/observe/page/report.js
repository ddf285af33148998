// What only a report has: its own file as the source, and the cards about the replay.

function reportSource({ fleet, series }) {
  const wholes = new Map(series.filter((each) => each.segments && furtherMetric(each.status) === null).map((each) => [each.status.monitor, each]));

  /** As the server searches, among the parts that the report lists. */
  function found(row, text) {
    const finds = (name) => name.toLowerCase().includes(text.toLowerCase());
    if (finds(row.name)) return [row];
    const { segments = [], versions = [] } = wholes.get(row.name) ?? {};
    const mentions = (rows, kind) => rows.map(({ name, verdict }) => ({ [kind]: name, breached: verdict === "breached" }));
    const parts = (wholes.has(row.name) ? [...mentions(segments, "segment"), ...mentions(versions, "version")] : row.parts ?? [])
      .filter(({ segment, version }) => finds(`${row.name} [${segment ?? `version ${version}`}]`));
    return parts.length > 0 ? [{ ...row, parts: parts.slice(0, 3) }] : [];
  }

  return {
    async fleet({ text, verdict, rows }) {
      const matches = fleet.rows
        .filter((row) => !verdict || (breachedParts(row) > 0 ? "breached" : row.verdict) === verdict)
        .flatMap((row) => found(row, text));
      return { ...fleet, matched: text || verdict ? matches.length : fleet.total, rows: matches.slice(0, rows) };
    },
    async series(place) {
      const isWanted = (own, metric) => selector({ ...own, metric }) === selector(place);
      return series.find(({ status }) => [furtherMetric(status), status.metric?.name].some((metric) => isWanted(placeOf(status), metric))) ?? null;
    },
    async absence({ monitor }) {
      return (fleet.total > fleet.rows.length || fleet.rows.some((row) => row.name === monitor)) &&
        "has no chart in this report, which stays small by drawing only the worst series. Replay its rows alone to get one.";
    },
    unknown: "No row of this replay was for it.",
  };
}

const remarksCard = (texts) => texts.length > 0 && card("Remarks on this replay", texts.map((text) => html("p", {}, named(text))));

function inputCard({ files, counts, rejected, examples }) {
  const total = Object.values(rejected).reduce((sum, number) => sum + number, 0);
  return card("The input, and its rejected rows",
    html("p", {}, files.map((file, place) => [place > 0 && ", ", named(file)])),
    html("p", {}, counts),
    total > 0 && [
      tallies(rejections(rejected)),
      html("ul", { class: "examples" }, examples.map((example) => html("li", {}, named(example)))),
      note(total > examples.length && `These are the first ${examples.length}. `, "A rejected row is in no bound. Where its monitor is known, it counts as a hole or a missing loss there."),
    ]);
}

function showReport(data, shown) {
  show("reference", referenceCard(data.reference, shown));
  show("remarks", remarksCard(data.remarks));
  show("changes", changesCard(data.explanation, shown));
  show("input", inputCard(data.input));
}
