// The browser tab's side of the settings. Each history entry holds one whole value: the address,
// and in `history.state` what the address leaves out. Messages to the server wait here in order
// until they are answered.

const TOKEN = "kmeans-tab";
const FIRST_RETRY_MILLISECONDS = 1500;
const NOTE_MILLISECONDS = 120;
const UNFOLDING_MILLISECONDS = 550;

// A browser may deny storage to another site's frame. An upload then lasts until a reload.
let storage = {};
try {
  storage = sessionStorage;
} catch {}

class Tab {
  constructor(pages) {
    // Streamlit would add up to three entries for one action, and wipe each entry's state.
    this.push = history.pushState.bind(history);
    this.replace = history.replaceState.bind(history);
    history.pushState = history.replaceState = () => {};
    if (parent !== self) this.keepOwnHistory();
    this.base = location.pathname.replace(new RegExp(`/(${pages.join("|")})?/?$|$`), "/");
    this.outbox = [];
    this.sent = this.answered = 0;
    addEventListener("popstate", () => {
      this.notes = null;
      this.restore(null);
    });
    addEventListener("toggle", showOpenedFold, true);
    addEventListener("pagehide", () => this.flush());
    // After a while away the server starts a new session, and Streamlit does not rerun.
    this.app = document.querySelector("[data-testid=stApp]");
    new MutationObserver(() => {
      this.flush();
      if (this.isConnected) this.restore(this.visit);
    }).observe(this.app, { attributeFilter: ["data-test-connection-state"] });
    if (Object.keys(history.state?.entry?.withheld ?? {}).length || storage[TOKEN]) this.restore(null);
  }

  // A frame shares the browser's history with the page around it, which Undo must not move.
  keepOwnHistory() {
    const past = [];
    this.replace({ ...history.state, canUndo: false }, "");
    this.push = (...entry) => {
      past.push([history.state, "", location.href]);
      this.replace(...entry);
    };
    this.back = () => {
      this.replace(...past.pop());
      dispatchEvent(new PopStateEvent("popstate"));
    };
  }

  back() {
    history.back();
  }

  get isConnected() {
    return this.app.dataset.testConnectionState === "CONNECTED";
  }

  // Asks for the current entry's settings, unless the server is still in this `visit`.
  restore(visit) {
    const earlier = this.outbox.find(({ type }) => type === "restore");
    const message = {
      type: "restore",
      id: ++this.sent,
      visit: earlier ? visit && earlier.visit : visit,
      token: storage[TOKEN] ?? "",
      page: location.pathname.slice(this.base.length).replace(/\/$/, ""),
      query: location.search.slice(1),
      withheld: history.state?.entry?.withheld ?? {},
    };
    this.outbox = [message, ...this.outbox.filter((other) => other !== earlier)];
    this.post();
  }

  send(action) {
    this.outbox.push({ ...action, id: ++this.sent, subject: history.state?.entry?.subject });
    if (this.outbox.length === 1) this.post();
  }

  // One at a time, and again until it is answered: a second rerun can swallow a message.
  post(patience = FIRST_RETRY_MILLISECONDS * (this.outbox[0]?.frames ? 20 : 1)) {
    clearTimeout(this.retry);
    if (!this.outbox.length || !this.isConnected) return;
    globalThis.kmeansPost?.("message", this.outbox[0]);
    this.retry = setTimeout(() => this.post(2 * patience), patience);
  }

  hear(reply) {
    const done = this.outbox[0]?.id === reply.answered && this.outbox.shift();
    if (done) this.answered = done.id;
    if (done?.frames && reply.download)
      Object.assign(document.createElement("a"), { href: reply.download, download: "" }).click();
    if (this.outbox[0]?.type === "restore") return;
    this.visit = reply.visit;
    if (reply.token) storage[TOKEN] = reply.token;
    else delete storage[TOKEN];
    this.write(reply);
    // Undo is the browser's Back, once every action before it has its entry.
    if (done?.type === "undo" && this.canUndo) this.back();
    else if (done) this.post();
  }

  // Whether a reply that answered this message is older than the visitor's latest action.
  isAhead(answered) {
    return this.outbox.length > 0 || answered < this.answered;
  }

  write({ entry, isRestored }) {
    const before = history.state?.entry;
    if (JSON.stringify(entry) === JSON.stringify(before)) return;
    this.flush();
    if (before && before.subject !== entry.subject) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
    const isNew = before && !isRestored;
    const kept = isNew ? /^(embed|embed_options|show|explain)=/ : /^(embed|embed_options|show|explain|step)=/;
    const url = `${this.base}${entry.page}?${[entry.query, ...queryParts().filter((part) => kept.test(part))].join("&")}`;
    if (isNew) this.push({ entry, canUndo: before.subject === entry.subject }, "", url);
    else this.replace({ ...history.state, entry }, "", url);
  }

  get canUndo() {
    return Boolean(history.state?.canUndo);
  }

  // The player's step and choices, where null is the default. Browsers limit how often the
  // address may change, and a scrubber is faster than that.
  note(values) {
    this.notes = values;
    clearTimeout(this.noting);
    this.noting = setTimeout(() => this.flush(), NOTE_MILLISECONDS);
  }

  // Not URLSearchParams, which would write each ~ of a drawing as three characters.
  flush() {
    const { notes } = this;
    this.notes = null;
    if (!notes || this.outbox[0]?.type === "restore") return;
    const others = queryParts().filter((part) => !(part.split("=")[0] in notes));
    const noted = Object.entries(notes).flatMap(([name, value]) => (value === null ? [] : `${name}=${value}`));
    this.replace(history.state, "", `?${[...others, ...noted].join("&")}`);
  }
}

// A fold under the player opens below the window's edge.
function showOpenedFold({ target }) {
  if (!target.matches("[data-testid=stMain] [data-testid=stExpander] > [open]")) return;
  setTimeout(() => target.scrollIntoView({ block: "nearest" }), UNFOLDING_MILLISECONDS);
}

function queryParts() {
  return location.search.slice(1).split("&").filter(Boolean);
}

export default function ({ data }) {
  globalThis.kmeansTab ??= new Tab(data.pages);
  globalThis.kmeansTab.hear(data);
  dispatchEvent(new Event("kmeans-arrival"));
}
