// Mirror draws the editor's text behind its textarea, with line numbers, colours and problems.
export class Mirror {
  #root;
  #lines = [];

  constructor(root) {
    this.#root = root;
  }

  // show redraws only the lines that changed.
  show(text) {
    const lines = text.split("\n");
    const old = this.#lines;
    const most = Math.min(lines.length, old.length);
    let head = 0;
    let tail = 0;
    while (head < most && lines[head] === old[head]) head++;
    while (head + tail < most && lines.at(-1 - tail) === old.at(-1 - tail)) tail++;
    const rows = [...this.#root.children];
    rows.slice(head, old.length - tail).forEach((row) => row.remove());
    const fresh = document.createDocumentFragment();
    lines.slice(head, lines.length - tail).forEach((line) => fresh.append(draw(line)));
    this.#root.insertBefore(fresh, rows[old.length - tail] ?? null);
    this.#lines = lines;
  }

  // mark shows each line's first problem, and takes away earlier marks.
  mark(problems) {
    for (const row of this.#root.querySelectorAll(".bad")) row.replaceWith(draw(row.textContent));
    for (const { line, column, message } of problems.toReversed()) {
      if (!line) continue;
      const { row, text, within } = this.locate(line, column);
      const [word] = text.slice(within).match(/^\S*/);
      const marked = Object.assign(document.createElement("u"), { textContent: word });
      row.replaceChildren(text.slice(0, within), marked, text.slice(within + word.length));
      row.className = "bad";
      row.dataset.problem = message;
    }
  }

  // locate finds a line and column, which count characters from 1.
  locate(line, column) {
    const index = Math.max(0, Math.min(line, this.#lines.length) - 1);
    const text = this.#lines[index];
    const within = [...text].slice(0, Math.max(0, column - 1)).join("").length;
    const offset = this.#lines.slice(0, index).reduce((sum, before) => sum + before.length + 1, within);
    return { row: this.#root.children[index], text, within, offset };
  }
}

const tokens = /(?<comment>(?<=^|\s)#.*)|(?<quoted>"[^"]*"|'[^']*')|(?<key>(?<![^\s{,])[\w-]+(?=:(?:\s|$)))|(?<expression>\{\{.*?\}\})/g;
const expressions = /(?<expression>\{\{.*?\}\})/g;
const longestColoured = 2000;

function draw(line) {
  const row = document.createElement("div");
  row.append(...(line.length > longestColoured ? [line] : colour(line, tokens)));
  return row;
}

function colour(text, pattern) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(pattern)) {
    const [kind] = Object.entries(match.groups).find(([, found]) => found);
    parts.push(text.slice(done, match.index));
    if (kind === "quoted") parts.push(...colour(match[0], expressions));
    else parts.push(Object.assign(document.createElement("span"), { className: kind, textContent: match[0] }));
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}
