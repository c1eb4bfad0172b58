// Refreshes a page in place, as often as its main element's data-refresh says, while its tab is in view.
import { morph } from "./morph.js";
import { request } from "./request.js";
import { setClock } from "./times.js";

export function keepLive(atOnce) {
  const main = document.querySelector("main");
  const offline = document.getElementById("offline");
  if (!main.dataset.refresh) return;
  let timer;
  let busy = false;

  async function refresh() {
    clearTimeout(timer);
    if (document.hidden || busy) return;
    busy = true;
    const began = performance.now();
    try {
      const { response, page } = await request("refresh", location.href);
      if (!response.ok) throw new Error(response.statusText);
      const fresh = page.querySelector("main");
      setClock(fresh.dataset.now);
      const focused = document.activeElement;
      morph(main, fresh);
      morph(document.getElementById("open-approvals"), page.getElementById("open-approvals"));
      // A row that changed places has lost its focus.
      if (focused !== document.activeElement) focused.focus({ preventScroll: true });
      document.title = page.title;
      offline.hidden = true;
    } catch {
      offline.hidden = false;
    }
    busy = false;
    // A server that is slow to answer is asked less often.
    timer = setTimeout(refresh, Math.max(Number(main.dataset.refresh), Math.min(4 * (performance.now() - began), 15_000)));
  }

  document.addEventListener("visibilitychange", refresh);
  timer = setTimeout(refresh, atOnce ? 0 : Number(main.dataset.refresh));
}
