// Downloading rows as a file that a spreadsheet opens as text and numbers, never as formulas.

function csvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = new RegExp(manifest.formula).test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

function download(card, records) {
  const names = card.columns.map(({ name }) => name);
  const mark = (cell) => (manifest.synthetic ? [cell] : []);
  const lines = [[...names, ...mark("synthetic")], ...records.map((row) => [...names.map((name) => row[name]), ...mark(true)])];
  // The byte order mark tells Excel that this is UTF-8.
  const text = `\ufeff${lines.map((line) => line.map(csvCell).join(",")).join("\r\n")}\r\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  el("a", { href, download: `${mark("synthetic-")}${card.name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
