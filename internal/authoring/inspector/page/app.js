// The state of the page, the requests that keep it current, and the actions.

const FRAME_EVERY = 100, SEARCH_EVERY = 2000, RETRY_AFTER = 1000, PAUSED_AFTER = 1200;

const state = {
  choice: { entity: "", owner: "", attribute: "", tags: "" }, // what the page asks for
  frame: null, listing: null,                                 // the latest answers
  entity: null, breakdown: null, gone: false,                 // kept on show after a despawn
  shownTags: "", series: new Map(), longest: new Map(), pointer: null,
};

// ask makes a request of the page's own URL. A refusal is thrown with its status.
async function ask(params, options) {
  const url = new URL(location.href);
  Object.assign(url, { search: new URLSearchParams(params), hash: "", username: "", password: "" });
  const response = await fetch(url, options);
  const text = await response.text();
  if (!response.ok) throw Object.assign(new Error(text.trim()), { status: response.status });
  return text && JSON.parse(text);
}

// poll calls step again and again while the tab is in view. It returns a
// function that drops the request under way and starts the next at once.
function poll(every, step, failed) {
  let controller, timer;
  async function again() {
    controller?.abort();
    clearTimeout(timer);
    if (document.hidden) return;
    const { signal } = controller = new AbortController();
    let wait = every;
    try {
      await step(signal);
    } catch (error) {
      if (signal.aborted) return;
      failed(error);
      wait = error.status === 503 ? 50 : RETRY_AFTER; // keep a request waiting for a rare Update
    }
    if (!signal.aborted) timer = setTimeout(again, wait);
  }
  document.addEventListener("visibilitychange", again);
  return again;
}

function setStatus(status, explanation = "") {
  byId("status").dataset.state = byId("status").textContent = status;
  Object.assign(byId("banner"), { textContent: explanation, hidden: !explanation });
}

const showPaused = () => setStatus("paused", "Waiting for the game's next Update. A paused game can call Update(0) to stay open to inspection.");

const refreshFrame = poll(FRAME_EVERY, async signal => {
  const slow = setTimeout(showPaused, PAUSED_AFTER);
  const frame = await ask({ op: "frame", ...state.choice }, { signal }).finally(() => clearTimeout(slow));
  signal.throwIfAborted();
  setStatus("live");
  accept(frame);
}, error => {
  if (error.status === 503) {
    showPaused();
  } else if (error.status === 400) { // a tag in the filter no longer exists
    toast(error.message);
    choose({ tags: "" });
  } else {
    setStatus("offline", error.status ? error.message : "The game does not answer. Trying again…");
  }
});

const refreshListing = poll(SEARCH_EVERY, async signal => {
  const listing = await ask({ op: "search", text: byId("search").value }, { signal });
  signal.throwIfAborted();
  state.listing = listing;
  if (!state.choice.entity && !state.choice.owner && listing.entities) select(listing.entities[0]);
  draw();
}, () => {}); // the frame's poll tells of any trouble

function accept(frame) {
  const restarted = state.frame && state.frame.session !== frame.session;
  state.frame = frame;
  if (restarted) {
    // Ids mean nothing in a new world, but an owner id still names the same character.
    Object.assign(state, { entity: null, breakdown: null });
    refreshListing();
    if (!frame.entity) return choose({ entity: "" });
  }
  state.gone = !frame.entity && Boolean(state.choice.entity || state.choice.owner);
  if (frame.entity) acceptEntity(frame);
  draw();
}

function acceptEntity({ entity, breakdown }) {
  if (entity.id !== state.entity?.id || state.shownTags !== state.choice.tags) state.series = new Map();
  const longest = entity.id === state.entity?.id ? state.longest : new Map();
  Object.assign(state, { entity, breakdown, shownTags: state.choice.tags, longest: new Map() });
  state.choice.entity = entity.id;
  const now = performance.now();
  for (const { name, value } of entity.attributes ?? []) {
    if (!state.series.has(name)) state.series.set(name, []);
    record(state.series.get(name), now, value);
  }
  for (const { name, left } of entity.effects ?? []) {
    state.longest.set(name, Math.max(left, longest.get(name) ?? 0, state.longest.get(name) ?? 0));
  }
}

function draw() {
  const { frame, listing, choice } = state;
  if (listing) {
    render(byId("entities"), entityList(listing, choice.entity));
    render(byId("count"), listingCount(listing));
  }
  if (!frame) return;
  byId("restart").hidden = !frame.restartable;
  render(byId("mode"), frame.writable ? "bases can be edited" : "read-only");
  render(byId("tags"), tagFilter(frame.tags ?? [], choice.tags));
  render(byId("notices"), noticeList(frame.notices ?? []));
  render(byId("entity"), entityPanel());
  render(byId("detail"), detailPanel(Math.max(byId("detail").clientWidth - 40, 240)));
}

// choose changes what the page looks at, and keeps the address fit for a bookmark.
function choose(change) {
  const { owner, attribute, tags } = Object.assign(state.choice, change);
  history.replaceState(null, "", "#" + new URLSearchParams(Object.entries({ owner, attribute, tags }).filter(([, text]) => text)));
  refreshFrame();
  draw();
}

function chooseFromAddress() {
  const saved = new URLSearchParams(location.hash.slice(1));
  choose({ entity: "", owner: saved.get("owner") ?? "", attribute: saved.get("attribute") ?? "", tags: saved.get("tags") ?? "" });
}

const select = (entity, change) => choose({ entity: entity.id, owner: entity.owner ?? "", ...change });
const visit = node => select(node.entity, { attribute: node.attribute, tags: node.tags });

let toastTimer;
function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { byId("toast").hidden = true; }, 5000);
}

// Writes go one after another, so that a held arrow key ends on its last number.
let writes = Promise.resolve();
function write(op, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return writes = writes.then(() => ask({ op }, options)).catch(error => toast(error.message)).then(() => refreshFrame());
}

const setBase = (entity, attribute, base) => write("base", { entity: entity.id, attribute, base });

byId("restart").onclick = () => write("restart", {});
byId("search").oninput = refreshListing;
byId("search").onkeydown = event => {
  if (event.key === "Enter" && state.listing?.entities) select(state.listing.entities[0]);
};
document.addEventListener("keydown", event => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  byId("search").select();
  byId("search").focus();
});
addEventListener("resize", draw);
addEventListener("hashchange", chooseFromAddress);
chooseFromAddress();
refreshListing();
