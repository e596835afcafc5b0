// A figure's rows, which stay in columns until a few are wanted.

class Rows {
  static async load(name) {
    const { type, textContent } = document.getElementById(`rows-${name}`);
    if (type === "application/json") return new Rows(JSON.parse(textContent));
    const text = atob(textContent);
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Rows(await new Response(unpacked).json());
  }

  constructor(columns, positions = Array.from(columns[0].values.keys())) {
    this.columns = columns;
    this.positions = positions;
  }

  reader(name) {
    const { values, levels } = this.columns.find((column) => column.name === name);
    return levels ? (at) => levels[values[at]] ?? null : (at) => values[at];
  }

  /** An unknown value meets no condition. */
  where(name, side, limit) {
    const read = this.reader(name);
    const meets = { is: (value) => value === limit, min: (value) => value >= limit, max: (value) => value <= limit }[side];
    return new Rows(this.columns, this.positions.filter((at) => read(at) !== null && meets(read(at))));
  }

  /** Pairs of a title and a value, for each distinct value of a column. */
  options(name) {
    const read = this.reader(name);
    const title = this.columns.some((column) => column.name === `${name}_title`) ? this.reader(`${name}_title`) : read;
    return Array.from(new Map(this.positions.map((at) => [read(at), at])), ([value, at]) => [title(at), value]);
  }

  first(count) {
    return new Rows(this.columns, this.positions.slice(0, count ?? Infinity));
  }

  records() {
    const readers = this.columns.map(({ name }) => [name, this.reader(name)]);
    return this.positions.map((at) => Object.fromEntries(readers.map(([name, read]) => [name, read(at)])));
  }
}
