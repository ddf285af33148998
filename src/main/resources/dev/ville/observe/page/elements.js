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

function table(headings, rows) {
  return html("div", { class: "scroll" }, html("table", {},
    html("thead", {}, html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)))),
    html("tbody", {}, rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell)))))));
}

/** The part of the address that selects a series, and of the request for it. */
function selector(monitor, segment) {
  return new URLSearchParams(typeof segment === "string" ? { monitor, segment } : { monitor }).toString();
}

const linkTo = (monitor, segment) => `#${selector(monitor, segment)}`;
