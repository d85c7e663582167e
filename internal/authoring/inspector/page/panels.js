// What each part of the page looks like, given the state and actions of app.js.

const empty = text => h("p", { class: "empty" }, text);
const more = (n, what) => n > 0 && h("p", { class: "dim" }, `and ${n.toLocaleString("en")} more ${what}`);

function tagFilter(names, chosen) {
  const on = chosen.split("|").filter(Boolean);
  const chip = (name, label, tags) =>
    h("button", { key: name, class: "chip", "data-tag": name, "aria-pressed": String(on.includes(name)), onclick: () => choose({ tags }) }, label);
  const toggled = name => names.filter(other => on.includes(other) !== (other === name)).join("|");
  return names.length > 0 && [
    h("span", { class: "dim", title: "A tagged modifier counts when all its tags are chosen here." }, "Tags"),
    names.map(name => chip(name, name, toggled(name))),
    chip("*", "all tags", chosen === "*" ? "" : "*"),
  ];
}

function noticeCard({ warning, file, line, column, message, before, after }) {
  const [word = ""] = after.match(/^[\p{L}\p{N}_.]+|^./u) ?? [];
  return h("div", { class: `notice ${warning ? "warning" : "error"}` },
    h("p", {}, h("b", {}, `${file}:${line}:${column}`), " ", message),
    (before || after) && h("pre", {}, before.trimStart(), h("mark", {}, word || " "), after.slice(word.length)));
}

function noticeList(notices) {
  const errors = notices.filter(notice => !notice.warning), warnings = notices.filter(notice => notice.warning);
  return [
    errors.length > 0 && h("h2", {}, "The files have errors. The last rules that loaded, if any, are still running."),
    errors.map(noticeCard),
    warnings.length > 0 && h("details", { open: errors.length === 0 && "" },
      h("summary", {}, counted(warnings.length, "warning")), warnings.map(noticeCard)),
  ];
}

function entityList({ entities }, chosen) {
  return (entities ?? []).map(entity =>
    h("button", { key: entity.id, title: entity.name, "aria-current": entity.id === chosen && "true", onclick: () => select(entity) },
      h("span", { class: "name" }, entity.name), entity.owner && entity.template !== entity.name && h("span", { class: "dim" }, entity.template)));
}

function listingCount({ entities, matches, scanned, partial }) {
  const found = matches === scanned ? counted(scanned, "entity", "entities") : `${matches.toLocaleString("en")} of ${scanned.toLocaleString("en")}`;
  return found + (partial ? " so far" : "") + (matches > (entities?.length ?? 0) ? `, ${entities.length} shown` : "");
}

function linkRow({ name, sources, more }) {
  return h("div", { class: "link" }, h("code", {}, `@${name}`),
    (sources ?? [{}]).map(source => source.id ? h("button", { class: "chip", onclick: () => select(source) }, source.name) : h("span", { class: "dim" }, "nobody")),
    more > 0 && h("span", { class: "dim" }, `and ${more.toLocaleString("en")} more`));
}

const meter = fraction => h("div", { class: "meter" }, h("div", { style: { width: `${Math.min(Math.max(fraction, 0), 1) * 100}%` } }));

function timeLeft({ endless, left, clock }) {
  if (endless) return "no end";
  if (clock) return `${counted(left, "step")} of ${clock}`;
  return left < 60 ? `${left.toFixed(1)} s` : `${Math.floor(left / 60)} min ${Math.floor(left % 60)} s`;
}

// effectCard measures the time left against the most that was seen, since the engine keeps no total.
function effectCard(effect, longest) {
  return h("div", { key: effect.name, class: `effect ${effect.outranked ? "outranked" : ""}` },
    h("p", {}, h("b", {}, effect.name), effect.stacks > 1 && h("span", { class: "stacks", watch: effect.stacks }, `×${effect.stacks}`),
      h("code", {}, Object.entries(effect.params ?? {}).map(([name, x]) => `$${name} = ${short(x)}`).join(", ")),
      effect.outranked && h("span", { class: "dim" }, "outranked"), h("span", { class: "left" }, timeLeft(effect))),
    !effect.endless && meter(effect.left / longest), effect.roles?.map(linkRow));
}

function baseEditor(entity, { name, base }) {
  const abandon = input => { input.edited = false; draw(); };
  const commit = async (input, x) => {
    input.value = String(x);
    input.edited = true;
    await setBase(entity, name, x);
    if (input.value === String(x)) input.edited = false;
  };
  return h("input", {
    value: short(base), inputmode: "decimal", autocomplete: "off", "aria-label": `Base of ${name}`,
    title: `${base}\nEnter sets it. Up and down step by 1, with Shift by 10, with Alt by 0.1.`,
    onfocus: event => event.target.select(),
    oninput: event => { event.target.edited = true; },
    onblur: event => { event.target.edited = false; },
    onclick: event => event.stopPropagation(),
    onkeydown: event => {
      const input = event.target, typed = input.value.trim() === "" ? NaN : Number(input.value);
      const step = { Enter: 0, ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === "Escape") abandon(input);
      if (step === undefined || (step === 0 && !input.edited)) return;
      event.preventDefault();
      const from = input.edited ? typed : base, size = event.shiftKey ? 10 : event.altKey ? 0.1 : 1;
      if (!Number.isFinite(from)) toast(`“${input.value}” is not a number. Write it as in 12.5.`);
      else commit(input, step ? Number((from + step * size).toPrecision(15)) : from);
    },
  });
}

function attributeRow(entity, attribute, editable) {
  const { name, value, base, min = 0, max } = attribute;
  return h("tr", { key: name, "data-attribute": name, "aria-current": name === state.choice.attribute && "true", onclick: () => choose({ attribute: name }) },
    h("th", { scope: "row" }, h("button", { title: name }, name), max > min && meter((value - min) / (max - min))),
    h("td", {}, sparkline(state.series.get(name))),
    h("td", { class: `base ${base === 0 ? "zero" : ""}` }, editable ? baseEditor(entity, attribute) : h("span", { title: base }, short(base))),
    h("td", { class: "value" }, h("span", { key: state.shownTags, watch: value, title: value }, short(value))));
}

function entityPanel() {
  const { entity, gone, frame, longest } = state;
  if (!entity) return empty(gone ? "That entity is not alive." : "Pick an entity to see its attributes.");
  return h("div", { key: entity.id, class: gone ? "gone" : undefined },
    h("h2", {}, entity.name, entity.template !== entity.name && h("small", {}, entity.template), gone && h("em", {}, "despawned")),
    entity.aliases?.map(linkRow), more(entity.moreAliases, "aliases"),
    !entity.attributes ? empty("It has no attributes.") : h("table", { id: "attributes" },
      h("thead", {}, h("tr", {}, ["Attribute", "", "Base", "Value"].map(title => h("th", {}, title)))),
      h("tbody", {}, entity.attributes.map(attribute => attributeRow(entity, attribute, frame.writable && !gone)))),
    more(entity.moreAttributes, "attributes"),
    h("h3", {}, "Effects"),
    entity.effects?.map(effect => effectCard(effect, longest.get(effect.name))) ?? h("p", { class: "dim" }, "None is running."),
    more(entity.moreEffects, "effects"));
}

function inputChip(input) {
  const elsewhere = input.entity.id && input.entity.id !== state.entity.id;
  return h("button", { class: "chip", disabled: !input.entity.id && "", title: input.value, onclick: () => visit(input) },
    input.reference, " ", h("b", {}, short(input.value)), elsewhere && ` on ${input.entity.name}`);
}

function stepRow(step) {
  const note = step.reason ? `left out: ${step.reason}` : step.held && "on a cycle";
  const number = (x, shown) => h("td", { class: "value" }, shown && h("span", { watch: x, title: x }, short(x)));
  return h("tr", { key: [step.text, step.source], class: step.reason ? "left-out" : undefined },
    h("td", {}, h("code", {}, step.text), note && h("span", { class: "dim" }, note),
      step.inputs && h("div", { class: "inputs" }, step.inputs.map(inputChip), more(step.moreInputs, "inputs"))),
    h("td", { class: "dim" }, step.source),
    number(step.amount, !step.reason && !step.text.startsWith("round ")), number(step.total, !step.reason));
}

function detailPanel(room) {
  const { entity, breakdown, gone, series, pointer } = state;
  if (!entity) return [];
  if (!breakdown) return empty("Click a value for its breakdown, its dependency graph and its plot.");
  const root = breakdown.nodes[0];
  return h("div", { key: [entity.id, root.attribute, root.tags], class: gone ? "gone" : undefined },
    h("h2", {}, root.attribute, h("small", {}, queryText(root.tags)), h("output", { watch: root.value, title: root.value }, short(root.value))),
    series.has(root.attribute) && plot(series.get(root.attribute), room, pointer, x => { state.pointer = x; draw(); }),
    h("table", { id: "breakdown" },
      h("thead", {}, h("tr", {}, ["Breakdown", "Source", "Amount", "Total"].map(title => h("th", {}, title)))),
      h("tbody", {}, breakdown.steps?.map(stepRow), breakdown.leftOut?.map(stepRow))),
    more(breakdown.moreSteps, "steps"),
    h("h3", {}, "Depends on"),
    breakdown.edges ? h("div", { class: "canvas" }, h("div", {}, graph(breakdown, room - 2, visit))) : h("p", { class: "dim" }, "Nothing else."));
}

