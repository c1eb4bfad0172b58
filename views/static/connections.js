// The server never sends a secret back, so a refused form stays in place and only its message is drawn.
import { request } from "./request.js";

async function save(form) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const answer = await request("dialog", form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => null);
  if (answer?.response.status === 204) return location.assign(answer.response.headers.get("Location"));
  form.ariaBusy = null;
  const fresh = answer?.page.getElementById("refusal");
  const refusal = document.getElementById("refusal");
  if (fresh) refusal.replaceChildren(...fresh.childNodes);
  else refusal.replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: unanswered }));
  refusal.focus();
}

const unanswered = "Baton did not confirm this, so it may not be saved. Check Connections in another tab, then try again.";

document.getElementById("connection")?.addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.target);
});

// A test can take some seconds.
for (const form of document.querySelectorAll("[data-slow]")) {
  form.addEventListener("submit", () => (form.ariaBusy = "true"));
  addEventListener("pageshow", () => (form.ariaBusy = null));
}
