// Where the live page's documents come from: the server that sent it.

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
    async absence({ monitor, version }) {
      if (await get(`page/series?${selector({ monitor })}`)) {
        return ["has no status record that this instance can read.", version !== null && " A version that has gone quiet is retired."];
      }
      const { rows } = await get(`page/fleet?${new URLSearchParams({ text: monitor, verdict: "unreadable", rows: 1000 })}`);
      return rows.some((row) => row.name === monitor) && "has a status record that this instance cannot read. It may be from a newer Ville.";
    },
    unknown: "It was deleted, or has had no sample yet, or its name is mistyped.",
  };
}
