// The address holds the whole view: the series, the list's filter, the chart's range, and whether the statistics are open.

const RANGE = ["from", "to", "last"];
const OF_LIST = ["search", "verdict", "rows"];
const VIEW = [...PLACE, ...RANGE, "details", ...OF_LIST];

/** Each key is null where the address lacks it. */
function view() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(VIEW.map((key) => [key, given.get(key)]));
}

const query = (keys, values) =>
  new URLSearchParams(keys.filter((key) => typeof values[key] === "string").map((key) => [key, values[key]])).toString();

/** The part of the address that selects a series, and of the request for it. */
const selector = (place) => query(PLACE, place);

/** Another series keeps the list as it is, and has a range of its own. */
const linkTo = (place) => `#${query([...PLACE, ...OF_LIST], { ...view(), ...Object.fromEntries(PLACE.map((key) => [key, place[key]])) })}`;

/**
 * Whether the page chooses the monitor. It still writes its choice into the address, so the mark that it did is kept in the
 * tab's history, which a copied address leaves behind.
 */
const isFollowing = () => view().monitor === null || history.state === "following";

function amendAddress(change, following = isFollowing()) {
  const hash = `#${query(VIEW, { ...view(), ...change })}`;
  const state = following ? "following" : null;
  if (hash !== (location.hash || "#") || state !== history.state) history.replaceState(state, "", hash);
}
