// The state of the page, and the requests that keep it current.

const FRAME_EVERY = 100, SEARCH_EVERY = 2000, RETRY_AFTER = 1000, PAUSED_AFTER = 1200;

const state = {
  choice: { entity: "", owner: "", attribute: "", tags: "" }, // what the page asks for
  frame: null, listing: null, effects: null,                  // the latest answers
  // What is known of the choice. It stays on show after a despawn, and never for another choice.
  entity: null, breakdown: null, gone: false, answered: false,
  shownTags: "", series: new Map(), longest: new Map(), pointer: null, log: newLog(),
  // What the forms hold: for each entity whom it has in each role, and for each rule the text of its parameters.
  roles: new Map(), params: new Map(),
  dismissed: "", // the session whose fresh start has been read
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
function poll(every, step, failed = () => {}) {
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

const showStalled = () => setStatus("paused", "Waiting for the game's next Update. A paused game can call Update(0) to stay open to inspection.");

const refreshFrame = poll(FRAME_EVERY, async signal => {
  const slow = setTimeout(showStalled, PAUSED_AFTER);
  const question = { op: "frame", ...state.choice, log: state.log.last, arguments: JSON.stringify(abilityArguments()) };
  const frame = await ask(question, { signal }).finally(() => clearTimeout(slow));
  signal.throwIfAborted();
  setStatus(frame.paused ? "paused" : "live");
  accept(frame);
}, error => {
  if (error.status === 503) {
    showStalled();
  } else {
    setStatus("offline", error.status ? error.message : "The game does not answer. Trying again…");
  }
});

// openHit is set from Enter in the search field until the answer for its text is in.
let openHit = false;

const refreshListing = poll(SEARCH_EVERY, async signal => {
  const listing = await ask({ op: "search", text: byId("search").value }, { signal });
  signal.throwIfAborted();
  state.listing = listing;
  const [first] = listing.entities ?? [];
  if (first && openHit) select(first);
  else if (first && !state.choice.entity && !state.choice.owner) look(choiceOf(first));
  openHit = false;
  draw();
});

const refreshEffects = poll(SEARCH_EVERY, async signal => {
  if (!state.frame?.writable) return;
  const effects = await ask({ op: "effects", text: byId("effect-name").value }, { signal });
  signal.throwIfAborted();
  state.effects = effects;
  draw();
});

function accept(frame) {
  const before = state.frame;
  state.frame = frame;
  for (const { name, number } of frame.members ?? []) members.set(number, name);
  if (frame.queryError) {
    toast(frame.queryError);
    state.choice.tags = frame.query;
    history.replaceState(null, "", address(state.choice));
  }
  if (before?.session !== frame.session) refreshEffects();
  if (before && before.session !== frame.session) refreshListing();
  if (frame.entity) acceptEntity(frame);
  if (frame.log) acceptLog(state.log, frame.log);
  state.gone = !frame.entity && Boolean(state.choice.entity || state.choice.owner);
  state.answered = true;
  draw();
}

function acceptEntity({ entity, breakdown }) {
  // An heir to the owner id, or the same character in a new world, has a past of its own.
  if (entity.id !== state.entity?.id) forgetEntity();
  if (state.shownTags !== state.choice.tags) state.series = new Map();
  const longest = new Map(entity.effects?.map(({ instance, left }) => [instance, Math.max(left, state.longest.get(instance) ?? 0)]));
  Object.assign(state, { entity, breakdown, longest, shownTags: state.choice.tags });
  if (entity.id !== state.choice.entity || (entity.owner ?? "") !== state.choice.owner) {
    Object.assign(state.choice, choiceOf(entity));
    history.replaceState(null, "", address(state.choice));
  }
  const now = performance.now();
  for (const { name, value } of entity.attributes ?? []) {
    if (!state.series.has(name)) state.series.set(name, []);
    record(state.series.get(name), now, value);
  }
}

function forgetEntity() {
  Object.assign(state, { entity: null, breakdown: null, gone: false, series: new Map(), longest: new Map(), log: newLog() });
}

function draw() {
  const { frame, listing, choice, entity } = state;
  if (listing) {
    render(byId("entities"), entityList(listing, choice.entity));
    render(byId("count"), listingCount(listing));
  }
  if (!frame) return;
  byId("apply").hidden = !editable();
  byId("dock").hidden = !entity;
  byId("dock").className = state.gone ? "over" : "";
  render(byId("pace"), paceControls(frame));
  render(byId("script"), frame.script && scriptCard(frame));
  render(byId("mode"), !frame.writable && "read-only");
  render(byId("tags"), tagFilter(frame.tags ?? [], choice.tags));
  render(byId("notices"), state.dismissed !== frame.session && frame.freshStart && freshStartCard(frame), noticeList(frame.notices ?? []));
  render(byId("entity"), entityPanel());
  render(byId("detail"), detailPanel(Math.max(contentWidth(byId("detail")), 240)));
  centreGraph();
  render(byId("effects"), entity && effectList(entity));
  render(byId("effect-names"), offeredRules().map(({ name, op }) => h("option", { key: [name, op], value: name }, op === "do" && "instant")));
  render(byId("effect-form"), editable() && effectForm());
  render(byId("abilities"), entity && abilityList(entity));
  render(byId("log"), entity && logList(state.log, entity));
}

const editable = () => state.frame.writable && state.entity && !state.gone;

// An address names an entity by its owner id, which outlives the world, or else by its id, which never means another.
function address({ entity, owner, attribute, tags }) {
  return "#" + new URLSearchParams(Object.entries({ entity: !owner && entity, owner, attribute, tags }).filter(([, text]) => text));
}

const choiceOf = entity => ({ entity: entity.id, owner: entity.owner ?? "" });

// look changes what the page looks at, in place.
function look(change) {
  const was = state.choice, now = { ...was, ...change };
  if (now.entity ? now.entity !== was.entity : !now.owner || now.owner !== was.owner) forgetEntity();
  else now.entity = was.entity;
  if (now.attribute !== was.attribute) state.breakdown = null;
  Object.assign(state, { choice: now, answered: false });
  history.replaceState(null, "", address(now));
  refreshFrame();
  draw();
}

// choose is look for a step that Back undoes.
function choose(change) {
  const next = address({ ...state.choice, ...change });
  if (next !== address(state.choice)) history.pushState(null, "", next);
  look(change);
}

function lookAtAddress() {
  const saved = new URLSearchParams(location.hash.slice(1));
  look(Object.fromEntries(Object.keys(state.choice).map(key => [key, saved.get(key) ?? ""])));
}

const select = (entity, change) => choose({ ...choiceOf(entity), ...change });

// visit follows a dependency. The chosen tags stay, unless the formula reads it under others.
function visit(node) {
  const own = node.tags && node.tags !== state.breakdown.nodes[0].tags;
  select(node.entity, { attribute: node.attribute, tags: own ? node.tags : state.choice.tags });
}

let toastTimer;
function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: !text });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { byId("toast").hidden = true; }, 8000);
}

// Writes go one after another, so that a held arrow key ends on its last number.
// When the game does not take one, those that wait behind it are dropped too:
// else they would land after the page has said that nothing was written.
let writes = Promise.resolve(), stalls = 0;
function write(op, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const stallsBefore = stalls;
  toast("");
  return writes = writes.then(async () => {
    if (stalls !== stallsBefore) return;
    try {
      return await ask({ op }, options);
    } catch (error) {
      if (!error.status || error.status >= 429) stalls++;
      toast(error.status ? error.message : "The game does not answer, so this may not have been written.");
    } finally {
      refreshFrame();
    }
  });
}

for (const toggle of [byId("formulas"), byId("enlarge")]) {
  toggle.onclick = () => { toggle.ariaPressed = String(toggle.ariaPressed !== "true"); };
}
byId("fold").onclick = () => { byId("fold").ariaExpanded = String(byId("fold").ariaExpanded !== "true"); };
byId("effect-name").oninput = () => { refreshEffects(); draw(); };
byId("effect-name").onkeydown = event => { if (event.key === "Enter") byId("effect-form").querySelector("button")?.click(); };
byId("search").oninput = () => { openHit = false; refreshListing(); };
byId("search").onkeydown = event => {
  if (event.key !== "Enter") return;
  openHit = true;
  refreshListing();
};
document.addEventListener("keydown", event => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  byId("search").select();
  byId("search").focus();
});
addEventListener("resize", draw);
addEventListener("popstate", lookAtAddress);
lookAtAddress();
refreshListing();
