import { request } from "./request.js";

// reloadPart draws again the part of a form that depends on a field, named by the field's data-reloads.
async function reloadPart(field) {
  const { value } = field;
  const part = document.getElementById(field.dataset.reloads);
  part.replaceChildren();
  // If this fails, the server offers the same part when the form is sent.
  const answer = await request("dialog", `${field.form.action}?${new URLSearchParams({ [field.name]: value })}`).catch(() => null);
  const fresh = answer?.page.getElementById(part.id);
  if (fresh && field.value === value) part.replaceChildren(...fresh.childNodes);
}

// applyFilters leaves empty filters out of the address, and hands the focus on to the next page.
function applyFilters(form) {
  const filters = [...new FormData(form)].filter(([, value]) => value !== "");
  sessionStorage.setItem("focus", document.activeElement.name ?? "");
  location.assign(form.action + (filters.length ? `?${new URLSearchParams(filters)}` : ""));
}

export function enhanceForms() {
  document.addEventListener("change", ({ target }) => {
    if (target.dataset.reloads) reloadPart(target);
    else if (target.matches("[data-filter] :is(select, [type=checkbox])")) applyFilters(target.form);
  });
  const filters = document.querySelector("[data-filter]");
  filters?.addEventListener("submit", (event) => {
    event.preventDefault();
    applyFilters(filters);
  });
  filters?.elements.namedItem(sessionStorage.getItem("focus"))?.focus();
  sessionStorage.removeItem("focus");

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    document.getElementById("find")?.focus();
  });
  document.getElementById("zones")?.append(...["UTC", ...Intl.supportedValuesOf("timeZone")].map((zone) => new Option(zone)));
}
