// Where the documents come from: the server that sent the page, or the report's own file.

const PATIENCE_MS = 10000;

function serverSource() {
  async function get(path) {
    const response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    return response.json();
  }
  return {
    fleet: (filter) => get(`page/fleet?${new URLSearchParams(filter)}`),
    series: (place) => get(`page/series?${selector(place)}`),
    absence: "has no status record that this instance can read.",
  };
}

function reportSource({ fleet, series }) {
  return {
    async fleet({ text, verdict, rows }) {
      const matches = fleet.rows.filter((row) => (!verdict || row.verdict === verdict) && row.name.toLowerCase().includes(text.toLowerCase()));
      return { ...fleet, matched: text || verdict ? matches.length : fleet.total, rows: matches.slice(0, rows) };
    },
    async series(place) {
      const isWanted = (own, metric) => selector({ ...own, metric }) === selector(place);
      return series.find(({ status }) => [furtherMetric(status), status.metric?.name].some((metric) => isWanted(placeOf(status), metric))) ?? null;
    },
    absence: "has no chart in this report, which stays small by drawing only the worst series. Replay its rows alone to get one.",
  };
}
