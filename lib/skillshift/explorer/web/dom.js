// Making elements. Text only ever enters the page as text nodes.

const manifest = JSON.parse(document.getElementById("manifest").textContent);
// `ast` has expressions interpreted, since the page's policy forbids compiling code.
const EMBEDDING = { renderer: "svg", actions: false, ast: true, defaultStyle: false, logLevel: 1 };
/** Vega's own way to write numbers, so that tables and charts agree. */
const numbers = (await vegaEmbed(el("div", {}), {}, { ...EMBEDDING, mode: "vega" })).view.locale();

function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** One of skillshift's own sentences, with `code` between backticks. */
const prose = (text) => text.split("`").map((piece, at) => (at % 2 ? el("code", {}, piece) : piece));

function written(value, column) {
  if (typeof value === "number") return numbers.format(column.format)(value).replace(/^[+−](?=0%?$)/, "");
  return typeof value === "boolean" ? (value ? "Yes" : "No") : (value ?? "–");
}

/** A labelled drop-down that keeps its element, and so the focus, when its options change. */
function menu(title, onChange) {
  let values = [];
  const select = el("select", { "aria-label": title, onchange: () => onChange(values[select.selectedIndex]) });
  const element = el("label", {}, el("span", {}, title), select);
  function offer(options, chosen) {
    values = options.map(([, value]) => value);
    select.replaceChildren(...options.map(([text]) => el("option", {}, String(text))));
    select.selectedIndex = values.indexOf(chosen);
  }
  return { element, offer };
}

function table(columns, rows, caption) {
  const numeric = columns.map(({ name }) => rows.some((row) => typeof row[name] === "number"));
  const kind = (at) => (numeric[at] ? "number" : "");
  const cell = (row) => (column, at) => {
    const text = written(row[column.name], column);
    if (column.name !== "result") return el("td", { class: kind(at) }, text);
    return el("td", {}, el("span", { class: ["Passed", "Current"].includes(text) ? "good" : "bad" }, text));
  };
  const head = el("tr", {}, columns.map((column, at) => el("th", { scope: "col", class: kind(at) }, column.label)));
  const body = rows.map((row) => el("tr", {}, columns.map(cell(row))));
  const whole = el("table", {}, el("thead", {}, head), el("tbody", {}, body));
  return el("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": caption }, whole);
}
