// The process editor: a textarea that is checked as it is typed in.
import { indentWithKeys } from "./editor-keys.js";
import { Mirror } from "./editor-mirror.js";

const form = document.getElementById("editor");
const source = document.getElementById("source");
const list = document.getElementById("problems");
const sound = document.getElementById("sound");
const mirror = new Mirror(form.querySelector(".mirror"));
let unsaved = form.hasAttribute("data-unsaved");
let timer;

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function entry({ line, column, message }) {
  const link = Object.assign(document.createElement("a"), { className: "problem bad", href: "#source" });
  Object.assign(link.dataset, { line, column });
  if (line) link.append(element("b", `Line ${line}, column ${column}`));
  link.append(element("span", message));
  return link;
}

async function check() {
  const text = source.value;
  const problems = await fetch("/check-process", { method: "POST", body: new URLSearchParams({ source: text }) })
    .then((response) => response.json())
    .catch(() => null);
  if (text !== source.value) return;
  const unchecked = { line: 0, column: 0, message: "Baton cannot be reached, or you are signed out, so this text is not checked. Copy it before you leave the page." };
  list.replaceChildren(...(problems ?? [unchecked]).map(entry));
  sound.hidden = problems?.length !== 0;
  source.ariaInvalid = String(problems?.length > 0);
  mirror.mark(problems ?? []);
}

source.addEventListener("input", () => {
  unsaved = true;
  document.getElementById("saved").textContent = "Unsaved changes";
  mirror.show(source.value);
  source.scrollTop = 0;
  clearTimeout(timer);
  timer = setTimeout(check, 350);
});

list.addEventListener("click", (event) => {
  const problem = event.target.closest(".problem");
  if (!problem) return;
  event.preventDefault();
  const { offset, row } = mirror.locate(Number(problem.dataset.line), Number(problem.dataset.column));
  source.setSelectionRange(offset, offset);
  source.focus({ preventScroll: true });
  row.scrollIntoView({ block: "center" });
});

form.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit(document.getElementById("save"));
});
form.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

indentWithKeys(source);
mirror.show(source.value);
source.parentElement.classList.add("mirrored");
check();
