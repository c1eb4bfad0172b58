// Shows a Data Preview in a container, and keeps it up to date while its run is under way.
import { request } from "./request.js";

const shown = new WeakMap();

function trouble(text) {
  return Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: text });
}

// put keeps the reader's place across a refresh or a sort of the same step.
function put(container, fresh, refreshing) {
  const old = container.querySelector(".preview");
  const { scrollLeft = 0, scrollTop = 0 } = (old?.dataset.step === fresh.dataset.step && old?.querySelector(".data")) || {};
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  container.replaceChildren(fresh);
  fresh.querySelector(".data")?.scrollTo(scrollLeft, refreshing ? scrollTop : 0);
  if (!focused) return;
  const same = (link) => (focused.dataset.within ? link.dataset.within === focused.dataset.within : link.href === focused.href);
  ([...fresh.querySelectorAll("a")].find(same) ?? fresh.querySelector(".data"))?.focus({ preventScroll: true });
}

async function load(container, url, refreshing) {
  clearTimeout(shown.get(container)?.timer);
  const mine = {};
  shown.set(container, mine);
  const again = (delay) => {
    mine.timer = setTimeout(() => {
      if (!container.checkVisibility()) return;
      if (document.hidden) again(delay);
      else load(container, url, true);
    }, delay);
  };
  if (!refreshing) container.ariaBusy = "true";
  const began = performance.now();
  const answer = await request("refresh", url).catch(() => null);
  // An answer that a later request has overtaken is dropped.
  if (shown.get(container) !== mine) return;
  container.ariaBusy = null;
  const fresh = answer?.page.querySelector(".preview");
  if (fresh) put(container, fresh, refreshing);
  else if (!refreshing) container.replaceChildren(trouble(answer?.page.querySelector("main p")?.textContent ?? "Baton did not answer. Try again."));
  if (fresh ? "live" in fresh.dataset : refreshing) again(Math.max(1000, 4 * (performance.now() - began)));
}

// showPreview fills a container from /runs/ID/preview or /processes/NAME/preview. Call it again to show another.
export function showPreview(container, url) {
  if (!shown.has(container)) {
    container.addEventListener("click", (event) => {
      const link = event.target.closest("a[data-within]");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      load(container, link.href, false);
    });
  }
  return load(container, url, false);
}
