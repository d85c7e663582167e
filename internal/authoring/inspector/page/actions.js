// The parts of the page that write: bases, effects, abilities and the pace of time.

// typed returns a field's number or else its text, which may name a member of an enum.
const typed = text => text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;

function baseEditor(entity, { name, base, noBase, added }) {
  // An input is edited while it holds its own text, and sent once that is on its way.
  const release = input => {
    input.edited = input.sent = false;
    if (document.activeElement === input) input.select(); // which lets the frames keep it current
  };
  const commit = async (input, x) => {
    Object.assign(input, { value: String(x), edited: true, sent: true });
    const stored = await write("base", { entity: entity.id, attribute: name, base: x });
    if (stored && typeof x === "number" && stored.base !== x) toast(`${name} cannot be ${x}: its bounds made it ${stored.base}.`);
    if (input.sent && input.value === String(x)) release(input);
    // The next frame may come after the next key, which must step from this base.
    const shown = stored && state.entity?.id === entity.id && state.entity.attributes?.find(attribute => attribute.name === name);
    if (shown) Object.assign(shown, { base: stored.base, noBase: false });
    draw();
  };
  const submit = (input, step) => {
    const from = input.edited ? typed(input.value) : base;
    if (step === 0 && input.value.trim() === "") {
      release(input);
      clear();
    } else if (step === 0) {
      commit(input, from);
    } else if (typeof from === "number" && !members.has(from)) {
      commit(input, Number((from + step).toPrecision(15)));
    }
  };
  const clear = () => write("clear", { entity: entity.id, attribute: name });
  const text = noBase ? "" : short(base);
  const remover = h("button", { class: "end", title: "Take this base off", "aria-label": `Take the base off ${name}`, onclick: event => { event.stopPropagation(); clear(); } }, "×");
  const field = h("input", {
    value: text, placeholder: "–", inputmode: "decimal", autocomplete: "off", "aria-label": `Base of ${name}`,
    style: { minWidth: `max(100%, ${Math.max(text.length + (added ? 2 : 0), 6) + 2}ch)` },
    title: `${noBase ? "It has no base." : base}\nEnter sets it and Escape does not. Left blank, it is taken off. Up and down step by 1, with Shift by 10, with Alt by 0.1.`,
    onfocus: event => event.target.select(),
    oninput: event => Object.assign(event.target, { edited: true, sent: false }),
    onblur: ({ target: input }) => {
      // Leaving for another window is no decision: the field is still there to come back to.
      if (!input.edited || input.sent || document.activeElement === input) return;
      if (input.value.trim() !== "") submit(input, 0);
      if (!input.sent) release(input);
    },
    onclick: event => event.stopPropagation(),
    onkeydown: event => {
      const input = event.target, step = { Enter: 0, ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === "Escape") { release(input); draw(); }
      if (step === undefined || (step === 0 && !input.edited)) return;
      event.preventDefault();
      submit(input, step * (event.shiftKey ? 10 : event.altKey ? 0.1 : 1));
    },
  });
  return [added && !noBase && remover, field];
}

function paceControls({ writable, pausable, paused, time }) {
  const why = !pausable && "The game must pass its dt through the inspector's Pace for this to work.";
  const button = (label, title, pace) =>
    h("button", { class: "button", title: why || title, disabled: why && "", onclick: () => write("pace", pace) }, label);
  return [
    h("span", { id: "time", class: "dim", title: "The game's time" }, `${time.toFixed(2)} s`),
    writable && [
      button(paused ? "Resume" : "Pause", "Edits still spread while time stands still", { paused: !paused }),
      button("Step", "Let one tick pass, then pause", { paused: true, tick: true }),
      button("+1 s", "Let one second pass, then pause", { paused: true, seconds: 1 }),
    ],
  ];
}

function scriptCard({ writable, script }) {
  const button = (op, label, title) => writable && h("button", { id: op, class: "button", title, onclick: () => write(op, {}) }, label);
  return [
    script.line && h("div", { class: "card" },
      h("p", {}, h("span", { class: "dim" }, script.place), h("span", { class: "left" }, waitText(script))), h("pre", {}, script.line)),
    script.line && button("skip", "Skip this wait", "Let all the time pass that this line of the script asks for"),
    button("restart", "Run script again", "Start afresh from the files"),
  ];
}

function clockControls(entity, clocks) {
  return editable() && clocks?.map(clock => {
    const button = (label, title, everyone) =>
      h("button", { class: "button", title, onclick: () => write("advance", { entity: entity.id, clock, everyone }) }, label);
    return h("div", { key: clock, class: "link", "data-clock": clock }, h("span", { class: "dim" }, "Clock"), h("code", {}, clock),
      button("+1", `Advance the clock of ${entity.name} by one step`, false),
      button("+1 for all", "Advance the clock of each entity in turn", true));
  });
}

function freshStartCard({ session, writable, freshStart: { why, bases, actions } }) {
  const dropped = [
    ...(bases ?? []).map(({ entity, attribute, base }) => `${attribute} = ${short(base)} on ${entity}`),
    actions > 0 && `${counted(actions, "action")} that you tried`,
  ].filter(Boolean);
  const dismiss = () => {
    state.dismissed = session;
    if (writable) write("dismiss", {});
    draw();
  };
  return h("div", { id: "fresh", class: "notice warning" },
    h("p", {}, h("b", {}, "Started afresh"), `, because ${why}.`, dropped.length > 0 && ` That dropped ${dropped.join(", ")}.`),
    bases?.length > 0 && h("button", { class: "button", onclick: () => write("redo", {}) }, "Put the bases back"),
    h("button", { class: "button", onclick: dismiss }, "Dismiss"));
}

// chosenRoles returns whom the entity on show has in each role. Another entity has its own, or it would aim at itself.
function chosenRoles() {
  const actor = address({ entity: state.choice.entity, owner: state.choice.owner });
  if (!state.roles.has(actor)) state.roles.set(actor, new Map());
  return state.roles.get(actor);
}

// roleHolder follows an owner id to whoever has it now, as after a fresh start.
function roleHolder(role) {
  const chosen = chosenRoles().get(role);
  const heir = chosen?.owner && state.listing?.entities?.find(entity => entity.owner === chosen.owner);
  if (heir) chosenRoles().set(role, heir);
  return heir || chosen;
}

const givenRoles = roles => Object.fromEntries((roles ?? []).filter(roleHolder).map(role => [role, roleHolder(role).id]));

// typedParams returns each parameter of a rule that is not left to its default, with its text.
function typedParams({ name, params }) {
  return [...state.params.get(name) ?? []].filter(([param, text]) => Object.hasOwn(params, param) && text.trim() !== "");
}

function givenParams(rule) {
  return Object.fromEntries(typedParams(rule).map(([param, text]) => [param, typed(text)]));
}

function abilityArguments() {
  const params = (state.entity?.abilities ?? []).map(ability => [ability.name, givenParams(ability)]);
  return { roles: givenRoles([...chosenRoles().keys()]), params: Object.fromEntries(params.filter(([, given]) => Object.keys(given).length > 0)) };
}

function act(op, rule) {
  write(op, { entity: state.entity.id, name: rule.name, tags: state.choice.tags, roles: givenRoles(rule.roles), params: givenParams(rule) });
}

// roleField offers the entities of the list, so the search reaches any.
function roleField(role) {
  const chosen = roleHolder(role), listed = state.listing?.entities ?? [];
  const offered = chosen && !listed.some(entity => entity.id === chosen.id) ? [chosen, ...listed] : listed;
  const pick = event => {
    const entity = offered.find(entity => entity.id === event.target.value);
    if (entity) chosenRoles().set(role, entity);
    else chosenRoles().delete(role);
    refreshFrame();
  };
  return h("label", { key: role, class: "field" }, h("code", { class: "role" }, `@${role}`),
    h("select", { "data-role": role, value: chosen?.id ?? "", onchange: pick },
      h("option", { value: "" }, state.entity.aliases?.some(alias => alias.name === role) ? "as linked" : "not given"), offered.map(entity => h("option", { key: entity.id, value: entity.id }, entity.name))));
}

function paramFields(rule) {
  const type = (param, text) => state.params.set(rule.name, new Map(state.params.get(rule.name)).set(param, text));
  return Object.entries(rule.params).map(([param, fallback]) =>
    h("label", { key: [rule.name, param], class: "field" }, h("code", {}, `$${param}`), h("input", {
      "data-param": param, value: state.params.get(rule.name)?.get(param) ?? "", placeholder: fallback, title: fallback ? `By default ${fallback}` : "It must be given.",
      inputmode: "decimal", autocomplete: "off", oninput: event => type(param, event.target.value),
    })));
}

// offeredRules returns the effects and instants that match the field, each with the request that tries it.
function offeredRules() {
  const { effects, instants } = state.effects ?? {};
  return [...(effects ?? []).map(rule => ({ ...rule, op: "apply" })), ...(instants ?? []).map(rule => ({ ...rule, op: "do" }))];
}

function effectForm() {
  const text = byId("effect-name").value.trim(), offered = offeredRules();
  const named = offered.filter(rule => rule.name === text);
  if (named.length === 0) return text && h("span", { class: "dim" }, counted(offered.length + (state.effects?.more ?? 0), "match", "matches"));
  return named.map(rule => [
    h("button", { class: "button", onclick: () => act(rule.op, rule) }, rule.op === "do" ? "Run" : "Apply"), rule.roles?.map(roleField), paramFields(rule),
  ]);
}

const waitText = ({ wait, steps }) => steps > 0 ? counted(steps, "step") : wait > 0 && secondsText(wait);

function abilityRow(ability) {
  const { name, refusal, charges, maxCharges } = ability;
  const broken = brokenCast(state.log, state.entity, name);
  return h("div", { key: name, class: "card ability", "data-ability": name },
    h("p", {}, h("b", {}, name), maxCharges > 1 && h("span", { class: "stacks", watch: charges }, `${charges}/${maxCharges}`),
      h("span", { class: `readiness ${refusal ? "dim" : "ready"}` }, refusal || "ready"),
      h("span", { class: "left" }, waitText(ability)),
      editable() && h("button", { class: `button ${refusal ? "dim" : ""}`, onclick: () => act("use", ability) }, "Use")),
    ruleText(ability),
    broken && h("p", { class: "broken fell" }, `Its cast was broken at ${broken.time.toFixed(2)} s.`),
    Object.keys(ability.params).length > 0 && h("div", { class: "fields" }, paramFields(ability)));
}

function abilityList({ abilities, moreAbilities }) {
  const roles = [...new Set(abilities?.flatMap(ability => ability.roles ?? []))].sort();
  return [
    h("h3", {}, "Abilities"), roles.length > 0 && h("div", { class: "fields" }, roles.map(roleField)),
    abilities?.map(abilityRow) ?? h("p", { class: "dim" }, "The rules have none."), more(moreAbilities, "abilities"),
  ];
}
