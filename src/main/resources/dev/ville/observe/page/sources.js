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
    absence: "has no status record that this instance can read.",
  };
}
