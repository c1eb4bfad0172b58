// Desk saves a form as it is typed in, one request at a time, and never lets the page be left with something unsaved.
import { morph } from "./morph.js";
import { request } from "./request.js";

const pause = 350;
const retry = 3000;

export class Desk {
  #form;
  #compose;
  #draw;
  #queue = Promise.resolve();
  #timer;
  #waiting = 0;
  #typed = false;
  #refused;

  // compose gives the fields to send. draw gets each answer's page, and the options of its request.
  constructor(form, compose, draw) {
    this.#form = form;
    this.#compose = compose;
    this.#draw = draw;
    this.#refused = form.hasAttribute("data-unsaved");
    addEventListener("beforeunload", (event) => {
      if (!this.unsaved) return;
      if (this.#typed) this.send();
      event.preventDefault();
    });
    document.addEventListener("click", (event) => this.#beforeLink(event), { capture: true });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.send();
    });
    form.addEventListener("click", (event) => {
      if (event.target.id !== "keep-mine") return;
      event.preventDefault();
      this.send({ over: event.target.value });
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.send();
    });
  }

  get unsaved() {
    return this.#typed || this.#waiting > 0 || this.#refused;
  }

  // touch notes that something was typed.
  touch() {
    this.#typed = true;
    this.#say("Saving…");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), pause);
  }

  // send resolves to whether the server took it. One that is `idle` only asks how things stand.
  send(fields = {}, options = {}) {
    const weight = options.idle && !this.#typed ? 0 : 1;
    this.#waiting += weight;
    this.#queue = this.#queue.then(() => this.#post(fields, options, weight)).catch(reportError);
    return this.#queue;
  }

  async #post(fields, options, weight) {
    clearTimeout(this.#timer);
    const typed = this.#typed;
    this.#typed = false;
    const body = this.#compose(options);
    for (const [name, value] of Object.entries(fields)) body.set(name, value);
    const answer = await request("dialog", this.#form.getAttribute("action"), { method: "POST", body }).catch(() => null);
    this.#waiting -= weight;
    if (!answer?.page.getElementById("revision")) {
      this.#typed ||= typed;
      this.#say(answer?.page.querySelector("main p")?.textContent ?? "Baton cannot be reached. Trying again…", true);
      this.#timer = setTimeout(() => this.send(), retry);
      return false;
    }
    const { page, response } = answer;
    this.#refused = Boolean(page.querySelector("#saved .bad"));
    document.getElementById("revision").value = page.getElementById("revision").value;
    morph(document.querySelector("main > .head"), page.querySelector("main > .head"));
    if (!this.#typed) morph(document.getElementById("saved"), page.getElementById("saved"));
    const notices = document.getElementById("desk-notices");
    const shown = notices.textContent;
    if (!options.idle || this.#refused) morph(notices, page.getElementById("desk-notices"));
    this.#draw(page, { ...options, ok: response.ok, refused: response.status === 422 });
    if (notices.textContent !== shown && notices.querySelector("#conflict")) notices.scrollIntoView({ block: "nearest" });
    return response.ok;
  }

  #say(text, bad) {
    const mark = Object.assign(document.createElement("span"), { className: bad ? "bad" : "muted", textContent: bad ? `Not saved. ${text}` : text });
    document.getElementById("saved").replaceChildren(mark);
  }

  // A link waits for the save, so that the page it leads to has the newest text.
  async #beforeLink(event) {
    const link = event.target.closest("a[href]:not([data-do], [data-within], [href^='#'], dialog a)");
    if (!link || !this.unsaved || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link.id === "take-theirs") {
      this.#typed = this.#refused = false;
      return;
    }
    // What was refused is the reader's to give up, when the browser asks, but is never published past.
    if (this.#refused && !this.#typed && link.id !== "publish") return;
    event.preventDefault();
    event.stopPropagation();
    if (!(await this.send()) || this.unsaved) document.getElementById("desk-notices").scrollIntoView({ block: "nearest" });
    else if (link.isConnected) link.click();
    else location.assign(link.href);
  }
}
