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

/** What tells a link or a control from its neighbours, wherever it stands among them. */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") ?? node.getAttribute("href") ?? node.id : "");

/**
 * Touches only what has changed, so that a selection and a scrolled table outlive a refresh. The focus stays with a link or a
 * control that has moved, and goes to the series' name if that is gone.
 */
function show(id, ...children) {
  const [parent, focused] = [byId(id), document.activeElement];
  const held = parent.contains(focused);
  patchChildren(parent, html("div", {}, children));
  if (held && !focused.isConnected) {
    const same = keyOf(focused) && [...parent.querySelectorAll("a, button, [id]")].find((each) => keyOf(each) === keyOf(focused));
    (same || byId("title"))?.focus({ preventScroll: true });
  }
}

function patchChildren(parent, wanted) {
  const next = [...wanted.childNodes];
  next.forEach((node, place) => {
    const old = parent.childNodes[place];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) patch(old, node);
  });
  while (parent.childNodes.length > next.length) parent.lastChild.remove();
}

function patch(old, wanted) {
  if (!(old instanceof Element) || old.nodeName !== wanted.nodeName || keyOf(old) !== keyOf(wanted)) return old.replaceWith(wanted);
  if (old instanceof HTMLInputElement) {
    // What somebody is typing stays.
    if (old !== document.activeElement) old.value = wanted.value;
    return;
  }
  old.getAttributeNames().filter((name) => !wanted.hasAttribute(name)).forEach((name) => old.removeAttribute(name));
  [...wanted.attributes].filter(({ name, value }) => old.getAttribute(name) !== value).forEach(({ name, value }) => old.setAttribute(name, value));
  patchChildren(old, wanted);
}

/** A name from the data, whose direction marks cannot reorder the text around it. */
const named = (name) => html("bdi", { class: "name" }, name.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd"));

const pill = (state, text = words(state)) => html("span", { class: "pill", "data-state": state }, text);

const note = (...children) => html("p", { class: "note" }, children);

const card = (title, ...children) => html("section", { class: "card" }, html("h3", {}, title), children);

/** A column whose heading is `false` is left out. */
function table(headings, rows) {
  const shown = (cells) => cells.filter((_, column) => headings[column] !== false);
  const titles = shown(headings).map((heading) => heading.textContent ?? heading);
  return html("div", { class: "scroll" }, html("table", {},
    html("thead", {}, html("tr", {}, shown(headings).map((heading) => html("th", { scope: "col" }, heading)))),
    html("tbody", {}, rows.map((cells) => html("tr", {},
      shown(cells).map((cell, column) => html("td", { "data-heading": titles[column] }, cell)))))));
}

/** What names a series. Each but the monitor may be null. */
const PLACE = ["monitor", "segment", "version", "metric"];

/** The metric that is the monitor's own series needs no name in an address. */
const furtherMetric = ({ metric }) => (metric && !metric.main ? metric.name : null);

const placeOf = (status) =>
  ({ monitor: status.monitor, segment: status.segment, version: status.version ?? null, metric: furtherMetric(status) });

/** A segment or a version that is mentioned beside its monitor. */
const partName = ({ segment, version }) => (typeof segment === "string" ? ["segment ", named(segment)] : ["version ", named(version)]);
