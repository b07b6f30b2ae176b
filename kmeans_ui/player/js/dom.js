// Small helpers for building the page. Strings always become text nodes, never markup.

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

export function button(label, click, attributes = {}) {
  return element("button", { type: "button", click, ...attributes }, label);
}

export function iconButton(icon, name, click) {
  return button(icon, click, { "aria-label": name, title: name, class: "km-icon" });
}

export function table(head, rows, markedRow = -1) {
  const heading = (scope) => (content) => element("th", { scope }, content);
  const line = ([first, ...cells], index) =>
    element(
      "tr",
      { class: index === markedRow && "km-marked" },
      heading("row")(first),
      cells.map((cell) => element("td", {}, cell)),
    );
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, head.map(heading("col")))),
    element("tbody", {}, rows.map(line)),
  );
}

export function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

const numberFormats = new Map();

export function formatNumber(value, digits = 5) {
  const size = Math.abs(value);
  if (Number.isNaN(value)) return "NaN";
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(digits - 1);
  const wholeDigits = size < 1 ? 0 : Math.floor(Math.log10(size)) + 1;
  const shown = Math.max(digits, wholeDigits);
  if (!numberFormats.has(shown)) {
    numberFormats.set(shown, new Intl.NumberFormat("en", { maximumSignificantDigits: shown }));
  }
  return numberFormats.get(shown).format(value + 0);
}

// Plotly reads a little HTML in titles and labels.
export function plotlyText(words) {
  return words.replace(/[&<>$%]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function count(length) {
  return Array.from({ length }, (_, index) => index);
}

export function reducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
