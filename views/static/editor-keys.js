// indentWithKeys makes Tab and Enter indent YAML. Tab still moves the focus on for
// someone who is only passing through, or who has pressed Escape.
export function indentWithKeys(area) {
  let editing = false;
  area.addEventListener("pointerdown", () => (editing = true));
  area.addEventListener("blur", () => (editing = false));
  area.addEventListener("keydown", (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    if (event.key !== "Tab") editing = event.key !== "Escape";
    if (event.key !== "Tab" || !editing) return;
    event.preventDefault();
    indent(area, event.shiftKey);
  });
  area.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    event.preventDefault();
    newLine(area);
  });
}

// Only execCommand keeps an edit in the browser's undo history.
function type(text) {
  document.execCommand(text ? "insertText" : "delete", false, text);
}

function lineStart(area) {
  return area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;
}

function newLine(area) {
  const before = area.value.slice(lineStart(area), area.selectionStart);
  const [lead] = before.match(/^ *(- (?=[\w-]+:))?/);
  const opensBlock = /:( [|>]-?)? *$/.test(before);
  type(`\n${" ".repeat(lead.length + (opensBlock ? 2 : 0))}`);
}

function indent(area, back) {
  const { selectionStart: from, selectionEnd: to, value } = area;
  if (from === to && !back) return type("  ");
  const start = lineStart(area);
  const end = `${value}\n`.indexOf("\n", Math.max(from, to - 1));
  const lines = value.slice(start, end);
  const moved = back ? lines.replace(/^ {1,2}/gm, "") : lines.replace(/^(?=.)/gm, "  ");
  if (moved === lines) return;
  area.setSelectionRange(start, end);
  type(moved);
  const caret = Math.max(start, from + moved.length - lines.length);
  if (from === to) area.setSelectionRange(caret, caret);
  else area.setSelectionRange(start, start + moved.length);
}
