// A search box with a list of matches, worked by pointer or by arrow keys, Enter and Escape.

const MOST_MATCHES = 12;
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The options that have every typed word: an exact name first, then by how the name starts, then as given. */
function matches(options, typed) {
  const text = plain(typed).trim();
  const words = text.split(/\s+/);
  const closeness = ({ title, code }) =>
    title === text || code === text ? 0 : title.startsWith(text) ? 1 : title.includes(` ${text}`) ? 2 : 3;
  return options
    .filter(({ title, code }) => words.every((word) => title.includes(word) || code.startsWith(word)))
    .sort((one, other) => closeness(one) - closeness(other))
    .slice(0, MOST_MATCHES);
}

function searchBox(prompt, pick, given, onPick) {
  const options = given.map(([name, value]) => ({ name, value, title: plain(name), code: plain(value) }));
  const list = el("ul", { id: `matches-${pick}`, role: "listbox", "aria-label": "Matches", tabindex: -1, hidden: "" });
  const status = el("p", { class: "none", role: "status" });
  const input = el("input", {
    type: "search", role: "combobox", placeholder: prompt, autocomplete: "off", spellcheck: false,
    "aria-label": prompt, "aria-autocomplete": "list", "aria-controls": list.id, "aria-expanded": false,
    oninput: open, onclick: open, onblur: close, onkeydown: press,
  });
  let found = [];
  let active = 0;

  function show() {
    const entry = ({ name, value }, at) =>
      el("li", { id: `${list.id}-${at}`, role: "option", "aria-selected": at === active, onclick: () => choose(at) },
        name, value !== name && el("span", {}, value));
    list.replaceChildren(...found.map(entry));
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", !list.hidden);
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }

  function open() {
    [found, active] = [matches(options, input.value), 0];
    status.textContent = found.length ? "" : "Nothing has that name. Try fewer words.";
    show();
  }

  function close() {
    [found, status.textContent] = [[], ""];
    show();
  }

  function choose(at) {
    onPick(found[at].value);
    input.value = "";
    close();
  }

  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (!found.length) return open();
      active = (active + step + found.length) % found.length;
      show();
    } else if (event.key === "Enter" && found.length) choose(active);
    else if (event.key === "Escape") close();
  }

  // A press on the list must not take the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return el("div", { class: "search" }, input, list, status);
}
