// The YAML view: a textarea that is checked as it is typed in and, once its process exists, saved.
import { Desk } from "./desk.js";
import { indentWithKeys } from "./editor-keys.js";
import { Mirror } from "./editor-mirror.js";
import { request } from "./request.js";

const form = document.getElementById("editor");
const source = document.getElementById("source");
const list = document.getElementById("problems");
const mirror = new Mirror(form.querySelector(".mirror"));

function mark() {
  const problems = [...list.querySelectorAll(".problem")];
  source.ariaInvalid = String(problems.length > 0);
  mirror.mark(problems.map(({ dataset, lastChild }) => ({ line: Number(dataset.line), column: Number(dataset.column), message: lastChild.textContent })));
}

function showProblems(page) {
  if (page.getElementById("source")?.value !== source.value) return;
  list.replaceChildren(...page.getElementById("problems").childNodes);
  mark();
}

// checkOnly is for a new process, which has no name to be saved under until the form is sent.
function checkOnly() {
  let unsaved = form.hasAttribute("data-unsaved");
  let timer;
  async function check() {
    const answer = await request("dialog", "/check-process", { method: "POST", body: new URLSearchParams({ source: source.value }) }).catch(() => null);
    if (answer) showProblems(answer.page);
    else list.replaceChildren("Baton cannot be reached, so this text is not checked. Copy it before you leave the page.");
  }
  form.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit(document.getElementById("save"));
  });
  form.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  return {
    touch() {
      unsaved = true;
      clearTimeout(timer);
      timer = setTimeout(check, 350);
    },
  };
}

const desk = form.elements.revision ? new Desk(form, () => new URLSearchParams(new FormData(form)), showProblems) : checkOnly();

source.addEventListener("input", () => {
  mirror.show(source.value);
  source.scrollTop = 0;
  desk.touch();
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

indentWithKeys(source);
mirror.show(source.value);
source.parentElement.classList.add("mirrored");
mark();
