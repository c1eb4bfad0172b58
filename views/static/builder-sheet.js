// Sheet is the data of a grid. A cell has its text and, until it is changed, the JSON that it came as.
const plainNumber = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const field = /"((?:[^"]|"")*)"(?=[\t\r\n]|$)|[^\t\r\n]*/y;

// split reads what a spreadsheet copies: tabs between cells, and quotes around a cell that holds a tab or a line break.
export function split(text) {
  const rows = [[]];
  for (let at = 0; at <= text.length; at++) {
    field.lastIndex = at;
    const [whole, quoted] = field.exec(text);
    rows.at(-1).push((quoted?.replaceAll('""', '"').replaceAll("\r\n", "\n") ?? whole).trim());
    at += whole.length;
    if (text[at] !== "\t") rows.push([]);
  }
  return rows.filter((row) => row.some(Boolean));
}

function cellOf(json) {
  if (json.startsWith('"')) return { text: JSON.parse(json), json };
  return { text: json === "null" ? "" : json, json };
}

function isJSON(text) {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

export class Sheet {
  columns;
  rows;

  constructor({ columns, rows }) {
    this.rows = rows.map((row) => columns.map((_, x) => cellOf(row[x] ?? "")));
    this.columns = columns.map((name, x) => ({ name, text: this.rows.some((row) => row[x].json.startsWith('"') && plainNumber.test(row[x].text)) }));
  }

  get filled() {
    return this.rows.filter((row) => row.some((cell) => cell?.text || cell?.json));
  }

  // A column is one of numbers only if all its cells are, so 4711 stays text beside 004210.
  natureOf(x) {
    const texts = this.rows.map((row) => row[x]?.text.trim()).filter(Boolean);
    if (texts.length === 0) return "text";
    if (texts.every((text) => plainNumber.test(text))) return "number";
    if (texts.every((text) => /^(true|false)$/i.test(text))) return "yes or no";
    return texts.every(isJSON) ? "JSON" : "text";
  }

  typeOf(x) {
    return this.columns[x].text ? "text" : this.natureOf(x);
  }

  toggle(x) {
    this.columns[x].text = !this.columns[x].text;
    for (const row of this.rows) delete row[x]?.json;
  }

  set(x, y, text) {
    while (this.columns.length <= x) this.columns.push({ name: "" });
    while (this.rows.length <= y) this.rows.push([]);
    if (y < 0) this.columns[x].name = text;
    else this.rows[y][x] = { text };
  }

  // paste puts rows in at a cell; y is -1 for the header. A first row that names the columns is taken as the header wherever it lands.
  paste(x, y, rows) {
    const [first] = rows;
    const known = first.map((name) => this.columns.findIndex((column) => name && column.name.toLowerCase() === name.toLowerCase()));
    const looksLikeNames = !first.some((text) => /^[-+]?[\d.,/ -]+$/.test(text));
    let places = first.map((_, i) => x + i);
    if (y >= 0 && known.filter((place) => place >= 0).length > first.length / 2) {
      let next = this.columns.length;
      places = known.map((place) => (place < 0 ? next++ : place));
      first.forEach((name, i) => known[i] < 0 && this.set(places[i], -1, name));
      rows = rows.slice(1);
    } else if (this.columns.every((column) => !column.name) && this.filled.length === 0) y = looksLikeNames ? -1 : 0;
    // A whole table replaces the one that is there.
    if (y < 0 && x === 0 && rows.length > 1) [this.columns, this.rows] = [[], []];
    rows.forEach((row, i) => row.forEach((text, j) => this.set(places[j] ?? Math.max(...places) + 1 + j - places.length, y + i, text)));
  }

  // cells has each cell as JSON, and a name of its own for each column that has a name or a cell.
  get cells() {
    const names = new Map();
    this.columns.forEach(({ name }, x) => {
      if (!name.trim() && !this.rows.some((row) => row[x]?.text)) return;
      const stem = name.trim() || `column_${x + 1}`;
      let free = stem;
      for (let n = 2; names.has(free); n++) free = `${stem}_${n}`;
      names.set(free, { x, type: this.typeOf(x) });
    });
    const json = ({ text, json: kept } = { text: "" }, type) => {
      if (kept !== undefined) return kept;
      if (type === "text") return JSON.stringify(text);
      return (type === "yes or no" ? text.trim().toLowerCase() : text.trim()) || "null";
    };
    return { columns: [...names.keys()], rows: this.filled.map((row) => [...names.values()].map(({ x, type }) => json(row[x], type))) };
  }

  get json() {
    const { columns, rows } = this.cells;
    return `[${rows.map((row) => `{${row.flatMap((json, x) => (json ? `${JSON.stringify(columns[x])}: ${json}` : [])).join(", ")}}`).join(", ")}]`;
  }
}
