// Builds the document. Strings only ever become text nodes and attribute values, so no name from the data is read as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => typeof child === "string" || child instanceof Node));
  return element;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const byId = (id) => document.getElementById(id);

/** Touches only what has changed, so that a selection, the focus and a scrolled table outlive a refresh. */
function show(id, ...children) {
  patchChildren(byId(id), html("div", {}, children));
}

function patchChildren(parent, wanted) {
  const next = [...wanted.childNodes];
  next.forEach((node, place) => {
    const old = parent.childNodes[place];
    if (!old) parent.append(node);
    else if (!old.cloneNode(false).isEqualNode(node.cloneNode(false))) old.replaceWith(node);
    else if (!old.isEqualNode(node)) patchChildren(old, node);
  });
  while (parent.childNodes.length > next.length) parent.lastChild.remove();
}

/** A name from the data, whose direction marks cannot reorder the text around it. */
const named = (name) => html("bdi", { class: "name" }, name.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd"));

const pill = (state, text = words(state)) => html("span", { class: "pill", "data-state": state }, text);

const note = (...children) => html("p", { class: "note" }, children);

const card = (title, ...children) => html("section", { class: "card" }, html("h3", {}, title), children);

/** A column whose heading is `false` is left out. */
function table(headings, rows) {
  const shown = (cells) => cells.filter((_, column) => headings[column] !== false);
  return html("div", { class: "scroll" }, html("table", {},
    html("thead", {}, html("tr", {}, shown(headings).map((heading) => html("th", { scope: "col" }, heading)))),
    html("tbody", {}, rows.map((cells) => html("tr", {}, shown(cells).map((cell) => html("td", {}, cell)))))));
}

/** What names a series. Each but the monitor may be null. */
const PLACE = ["monitor", "segment", "version", "metric"];

/** The metric that is the monitor's own series needs no name in an address. */
const furtherMetric = ({ metric }) => (metric && !metric.main ? metric.name : null);

const placeOf = (status) =>
  ({ monitor: status.monitor, segment: status.segment, version: status.version ?? null, metric: furtherMetric(status) });

/** The part of the address that selects a series, and of the request for it. */
function selector(place) {
  return new URLSearchParams(PLACE.filter((key) => typeof place[key] === "string").map((key) => [key, place[key]])).toString();
}

const linkTo = (place) => `#${selector(place)}`;
