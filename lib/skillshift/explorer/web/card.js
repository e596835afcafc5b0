// One figure on the page: its words, its menus, its chart, and its rows as a table or a download.

const PLACEHOLDER = /\{(\w+)\}/g;

class Card {
  /** `view` holds the picks that its cards share. */
  constructor(card, view) {
    Object.assign(this, { card, view, chosen: new Map(), limits: new Map(), records: [] });
    const changing = (settings, key) => (value) => {
      settings.set(key, value);
      view.refresh();
    };
    const labelOf = (name) => card.columns.find((column) => column.name === name).label;
    this.menus = card.choices.map((name) => menu(labelOf(name), changing(this.chosen, name)));
    this.moveMenu = card.follows.includes("target") && menu("Move to", (value) => view.pick("target", value));
    const filters = card.filters.map((filter) => {
      const { element, offer } = menu(filter.title, changing(this.limits, filter));
      offer([["Any", null], ...filter.options], null);
      return element;
    });
    this.subject = el("p", { class: "subject" });
    this.holder = el("div", { class: "holder" });
    this.listing = el("div", { hidden: "" });
    this.toggle = card.spec && el("button", { "aria-expanded": false, onclick: () => this.toggleTable() }, "Table");
    this.save = el("button", { onclick: () => download(card, this.records) }, "Download CSV");
    const heading = el("h2", { id: `title-${card.name}` }, card.title);
    for (const button of [this.toggle, this.save]) button?.setAttribute("aria-describedby", heading.id);
    const tiles = card.layout === "tiles";
    const reading = el("p", { class: "reading" }, prose(card.reading));
    const note = el("p", {}, prose(tiles ? card.reading : card.note));
    this.element = el(
      "section",
      { id: `figure-${card.name}`, class: `card ${card.layout}`, "aria-labelledby": heading.id },
      el("div", { class: "head" }, heading, this.subject, !tiles && reading),
      el("div", { class: "menus" }, [...this.menus, this.moveMenu].map((each) => each.element), filters),
      this.holder,
      this.listing,
      el("div", { class: "foot" }, note, el("div", { class: "actions" }, this.toggle, this.save)),
    );
  }

  load() {
    return (this.loading ??= Rows.load(this.card.name));
  }

  /** The rows under the picks, the choices and the filters. Each menu offers what the earlier ones leave. */
  async select() {
    const { card, view } = this;
    let rows = await this.load();
    for (const name of card.follows) rows = rows.where(name, "is", view.picks.get(name));
    card.choices.forEach((name, at) => {
      const options = rows.options(name);
      const [, value] = options.find(([, each]) => each === this.chosen.get(name)) ?? options[0] ?? [];
      this.menus[at].offer(options, value);
      this.menus[at].element.hidden = options.length < 2;
      rows = rows.where(name, "is", value);
    });
    this.empty = rows.positions.length ? "Nothing here meets these conditions." : card.empty;
    for (const [{ column, side }, limit] of this.limits) if (limit !== null) rows = rows.where(column, side, limit);
    return rows.first(card.top);
  }

  async refresh() {
    const { card, view } = this;
    const [pick, column] = card.sets ?? [];
    const chosen = [...card.follows.map((name) => view.picks.get(name)), ...this.chosen.values(), ...this.limits];
    const state = () => JSON.stringify([chosen, view.picks.get(pick), this.moveMenu && view.moves, this.holder.clientWidth]);
    if (state() === this.drawn) return;
    const rows = await this.select();
    if (view.element.hidden) return;
    if (pick === "target") view.offerMoves(rows.options("target"));
    if (this.moveMenu) {
      this.moveMenu.offer(view.moves, view.picks.get("target"));
      this.moveMenu.element.hidden = !view.moves.length;
    }
    this.drawn = state();
    const [first] = (this.records = rows.records());
    this.subject.textContent = first ? card.subject.replace(PLACEHOLDER, (_, name) => first[name] ?? "") : "";
    const inMenu = ([, name]) => this.menus[card.choices.indexOf(name)]?.element.hidden === false;
    this.subject.hidden = [...card.subject.matchAll(PLACEHOLDER)].every(inMenu);
    this.element.classList.toggle("empty", !first);
    this.fillTable();
    this.free?.();
    this.holder.removeAttribute("role");
    this.holder.removeAttribute("aria-label");
    if (!first) this.holder.replaceChildren(el("p", { class: "nothing" }, this.empty));
    else if (card.layout === "tiles") this.holder.replaceChildren(this.tiles(first));
    else if (!card.spec) this.holder.replaceChildren(this.table());
    else {
      const spec = new Map(card.variants).get(first[card.choices[0]]) ?? card.spec;
      const onClick = (row) => pick && row[column] && view.pick(pick, row[column], { reveal: true });
      this.free = await drawChart(this.holder, spec, this.records, view.picks.get(pick), onClick);
      this.holder.setAttribute("role", "img");
      this.holder.setAttribute("aria-label", `${card.title}. The button Table lists its numbers.`);
    }
  }

  get shownColumns() {
    const filled = (name) => this.records.some((row) => row[name] !== null);
    return this.card.columns.filter(({ name }) => this.card.varying.includes(name) && filled(name));
  }

  table() {
    return table(this.shownColumns, this.records, `${this.card.title}, as a table`);
  }

  tiles(row) {
    const tile = (column) => el("div", {}, el("dt", {}, column.label), el("dd", {}, written(row[column.name], column)));
    return el("dl", {}, this.shownColumns.map(tile));
  }

  toggleTable() {
    this.listing.hidden = !this.listing.hidden;
    this.toggle.setAttribute("aria-expanded", !this.listing.hidden);
    this.fillTable();
  }

  fillTable() {
    this.listing.replaceChildren(...(this.listing.hidden || !this.records.length ? [] : [this.table()]));
  }
}
