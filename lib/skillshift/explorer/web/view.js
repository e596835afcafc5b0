// One view: its cards, and the picks that they share. Nothing is loaded or drawn until it is first shown.

class View {
  constructor(view) {
    Object.assign(this, { view, id: view.name.toLowerCase(), picks: new Map(), moves: [], pending: 0 });
    this.cards = view.cards.filter((card) => !card.absent).map((card) => new Card(card, this));
    this.link = el("a", { href: `#${this.id}` }, view.name);
    this.top = el("div", { class: "top" }, el("h1", {}, view.question));
    const grid = el("div", { class: "grid" }, this.cards.map((card) => card.element));
    this.element = el("div", { id: `view-${this.id}`, hidden: "" }, this.top, grid, this.absences());
    this.queue = Promise.resolve();
  }

  /** The figures without data, gathered by the input that would fill them. */
  absences() {
    const absent = this.view.cards.filter((card) => card.absent);
    const entry = (why) => {
      const titles = absent.filter((card) => card.absent === why).map((card) => card.title);
      return el("div", {}, el("dt", {}, titles.join(" · ")), el("dd", {}, prose(why)));
    };
    const entries = [...new Set(absent.map((card) => card.absent))].map(entry);
    const heading = this.cards.length ? "Not shown" : "This lake has nothing for this view yet";
    return absent.length ? el("section", { class: "absent" }, el("h2", {}, heading), el("dl", {}, entries)) : null;
  }

  /** `wanted` holds the picks of the address. */
  show(wanted) {
    this.link.hash = wanted.size ? `${this.id}?${wanted}` : this.id;
    this.enqueue(async () => {
      const leader = this.cards.find(({ card }) => card.follows.length === 1);
      if (!leader) return;
      const [name] = leader.card.follows;
      if (!this.options) {
        this.options = (await leader.load()).options(name);
        this.top.append(searchBox(this.view.search, name, this.options, (value) => this.pick(name, value)));
      }
      const known = this.options.find(([, value]) => value === wanted.get(name));
      this.picks = new Map([[name, (known ?? this.options[0])[1]], ["target", wanted.get("target")]]);
    });
    this.refresh();
  }

  /** A pick lives in the address, so that Back undoes it and a link keeps it. */
  pick(name, value, { reveal } = {}) {
    const picks = name === "target" ? [...this.picks].filter(([each]) => each !== name) : [];
    const wanted = new URLSearchParams([...picks, [name, value]]);
    // A filter can displace the move that the address names; picking it again then changes no address.
    if (location.hash === `#${this.id}?${wanted}`) this.show(wanted);
    else location.hash = `${this.id}?${wanted}`;
    const follower = this.cards.find(({ card }) => card.follows.includes(name));
    if (reveal) follower?.element.scrollIntoView({ block: "nearest" });
  }

  /** The picked move is always one of those on show. */
  offerMoves(moves) {
    this.moves = moves;
    if (!moves.some(([, code]) => code === this.picks.get("target"))) this.picks.set("target", moves[0]?.[1]);
  }

  refresh() {
    for (const card of this.cards) this.enqueue(() => this.element.hidden || card.refresh());
  }

  /** One job at a time, with a pause after each in which the browser can paint and take input. */
  enqueue(job) {
    this.element.setAttribute("aria-busy", ++this.pending > 0);
    this.queue = this.queue
      .then(job)
      .catch(reportError)
      .then(() => new Promise(setTimeout))
      .then(() => this.element.setAttribute("aria-busy", --this.pending > 0));
  }
}
