// Offers the fields in scope while an expression is typed, or when asked.
import { place } from "./builder-tiles.js";

const list = document.getElementById("suggestions");
const most = 50;
let field;

// spot is the name that is being typed at the caret, and whether that is within an expression.
function spot(input) {
  const before = input.value.slice(0, input.selectionStart);
  const inside = input.dataset.syntax === "expression" || before.lastIndexOf("{{") > before.lastIndexOf("}}");
  return { inside, word: inside ? before.match(/(?:[\p{L}\p{N}_.]|\[\d*\]?|\['[^']*'?\]?)*$/u)[0] : "" };
}

function close() {
  if (!field) return;
  list.hidePopover();
  field.removeAttribute("aria-activedescendant");
  field = null;
}

function option({ path, value }, i) {
  const row = Object.assign(document.createElement("div"), { id: `suggestion-${i}`, role: "option" });
  row.append(Object.assign(document.createElement("b"), { textContent: path }), Object.assign(document.createElement("span"), { textContent: value }));
  return row;
}

function highlight(row) {
  list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  row.ariaSelected = "true";
  row.scrollIntoView({ block: "nearest" });
  field.setAttribute("aria-activedescendant", row.id);
}

function offer(input, asked) {
  close();
  const { inside, word } = spot(input);
  const opening = /\{\{ *$/.test(input.value.slice(0, input.selectionStart));
  if (!asked && (!inside || (!opening && !/^\p{L}../u.test(word)))) return;
  const parts = word.toLowerCase().split(/[.[\]']+/);
  const found = JSON.parse(document.getElementById("inspector-head").dataset.suggestions)
    .filter(({ path }) => parts.every((part) => path.toLowerCase().includes(part)));
  if (found.length === 0 || (!asked && found.some(({ path }) => path === word))) return;
  field = input;
  field.setAttribute("aria-controls", list.id);
  list.replaceChildren(...found.slice(0, most).map(option));
  list.showPopover();
  const box = input.getBoundingClientRect();
  place(list, box.left, box.bottom + 2, box.top - 2);
  highlight(list.firstChild);
}

function take(row) {
  const input = field;
  const { inside, word } = spot(input);
  const path = row.firstChild.textContent;
  const after = input.value.slice(input.selectionEnd);
  const rest = word ? after.match(/^[\p{L}\p{N}_]*/u)[0] : "";
  const unclosed = input.dataset.syntax === "template" && !after.split("{{")[0].includes("}}");
  input.setSelectionRange(input.selectionStart - word.length, input.selectionEnd + rest.length);
  const lead = input.value.slice(0, input.selectionStart).endsWith("{{") ? " " : "";
  // Only execCommand keeps an edit in the browser's undo history.
  document.execCommand("insertText", false, inside ? `${lead}${path}${unclosed ? " }}" : ""}` : `{{ ${path} }}`);
  // Someone who typed the {{ may well go on calculating.
  if (inside && unclosed) input.setSelectionRange(input.selectionStart - 3, input.selectionStart - 3);
  close();
}

function steer(event) {
  const current = list.querySelector("[aria-selected]");
  if (event.key === "ArrowDown") highlight(current.nextSibling ?? list.firstChild);
  else if (event.key === "ArrowUp") highlight(current.previousSibling ?? list.lastChild);
  else if (event.key === "Enter") take(current);
  else if (event.key === "Escape") close();
  else return /^(Arrow|Home|End)/.test(event.key) && close();
  event.preventDefault();
}

export function suggestFields(form) {
  form.addEventListener("input", ({ target }) => target.dataset.syntax && offer(target));
  form.addEventListener("focusout", close);
  document.addEventListener("scroll", ({ target }) => target !== list && target !== field && close(), { capture: true });
  form.addEventListener("keydown", (event) => {
    if (field && !event.isComposing) return steer(event);
    if (event.key !== " " || !event.ctrlKey || !event.target.dataset.syntax) return;
    event.preventDefault();
    offer(event.target, true);
  });
  // The field keeps its focus and its caret.
  form.addEventListener("mousedown", (event) => event.target.closest(".insert, #suggestions") && event.preventDefault());
  form.addEventListener("click", ({ target }) => {
    const input = target.closest(".insert")?.previousElementSibling;
    if (target.closest("[role=option]")) take(target.closest("[role=option]"));
    if (!input) return;
    if (document.activeElement !== input) input.setSelectionRange(input.value.length, input.value.length);
    input.focus();
    offer(input, true);
  });
}
