// What each part of the page looks like, given the state and actions of app.js.

const empty = text => h("p", { class: "empty" }, text);
const more = (n, what) => n > 0 && h("p", { class: "dim" }, `and ${n.toLocaleString("en")} more ${what}`);

const ruleText = ({ text }) => text && h("p", { class: "text" }, text);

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
      h("span", { class: "name" }, breakable(entity.name)), entity.owner && entity.template !== entity.name && h("span", { class: "dim" }, entity.template)));
}

function listingCount({ entities, matches, scanned, partial }) {
  const found = matches === scanned ? counted(scanned, "entity", "entities") : `${matches.toLocaleString("en")} of ${scanned.toLocaleString("en")}`;
  return found + (partial ? " so far" : "") + (matches > (entities?.length ?? 0) ? `, ${entities.length} shown` : "");
}

function linkRow({ name, sources, more }) {
  return h("div", { class: "link" }, h("code", { class: "role" }, `@${name}`),
    (sources ?? [{}]).map(source => source.id ? h("button", { class: "chip", onclick: () => select(source) }, source.name) : h("span", { class: "dim" }, "nobody")),
    more > 0 && h("span", { class: "dim" }, `and ${more.toLocaleString("en")} more`));
}

const meter = fraction => h("div", { class: "meter" }, h("div", { style: { width: `${Math.min(Math.max(fraction, 0), 1) * 100}%` } }));

function timeLeft({ endless, left, clock }) {
  if (endless) return "no end";
  return clock ? `${counted(left, "step")} of ${clock}` : secondsText(left);
}

function rateText({ rate, endless }) {
  if (rate !== 1 && !endless) return rate === 0 ? "frozen" : `speed ×${short(rate)}`;
}

// effectCard measures the time left against the most that was seen of that instance, since the engine keeps no total.
function effectCard(effect) {
  const { instance, name, ability, stacks, params, outranked } = effect;
  const note = [ability && (ability === name ? "cooldown" : ability), outranked && "outranked", rateText(effect)].filter(Boolean).join(", ");
  const end = () => write("end", { entity: state.entity.id, instance });
  return h("div", { key: instance, class: `card effect ${outranked ? "outranked" : ""}` },
    h("p", {}, h("b", {}, name), stacks > 1 && h("span", { class: "stacks", watch: stacks }, `×${stacks}`),
      note && h("span", { class: "dim note" }, note),
      !ability && Object.entries(params ?? {}).map(([param, x]) => h("code", {}, `$${param} = ${short(x)}`)),
      h("span", { class: "left" }, timeLeft(effect)),
      editable() && h("button", { class: "end", title: "End it", "aria-label": `End ${name}`, onclick: end }, "×")),
    ruleText(effect), !effect.endless && meter(effect.left / state.longest.get(instance)), effect.roles?.map(linkRow));
}

// effectList puts those that will end above the gear.
function effectList({ effects, moreEffects }) {
  return [effects?.toSorted((a, b) => a.endless - b.endless).map(effectCard) ?? h("p", { class: "dim" }, "None is running."), more(moreEffects, "effects")];
}

function triggerCard(trigger) {
  return h("div", { class: "card trigger" },
    h("p", {}, h("b", {}, trigger.source), trigger.name && h("span", {}, trigger.name), h("code", { class: "event" }, trigger.event), trigger.true && h("span", { class: "stacks" }, "true"),
      trigger.tests?.map(test => h("code", {}, test)), h("span", { class: "left" }, waitText(trigger))),
    h("pre", {}, (trigger.do ?? []).join("\n")));
}

function triggerList({ triggers, moreTriggers }) {
  return triggers && [h("h3", {}, "Triggers"), triggers.map(triggerCard), more(moreTriggers, "triggers")];
}

function attributeRow(entity, attribute) {
  const { name, value, base, noBase, min = 0, max } = attribute;
  const open = () => {
    byId("enlarge").ariaPressed = "false"; // a tall log hides the breakdown
    choose({ attribute: name });
  };
  return h("tr", { key: name, "data-attribute": name, "aria-current": name === state.choice.attribute && "true", onclick: open },
    h("th", { scope: "row" },
      h("p", {}, h("button", {}, breakable(name)), sparkline(state.series.get(name))), max > min && meter((value - min) / (max - min))),
    h("td", { class: `base ${noBase ? "none" : ""}` },
      editable() ? baseEditor(entity, attribute) : h("span", { title: noBase ? "It has no base." : base }, noBase ? "–" : short(base))),
    h("td", { class: "value" }, h("span", { key: state.shownTags, watch: value, title: value }, short(value))));
}

// freshness dims what is no longer so: a despawned entity, or values under tags that are no longer chosen.
const freshness = () => state.gone ? "gone" : state.shownTags !== state.choice.tags ? "stale" : undefined;
const waiting = () => h("p", { class: "empty waiting" }, "Waiting for the game…");

function entityPanel() {
  const { entity, gone, choice } = state;
  if (gone && !entity) return empty(choice.owner ? `No live entity has the owner id “${choice.owner}”.` : "That entity is not alive.");
  if (!entity) return choice.entity || choice.owner ? waiting() : empty("Pick an entity to see its attributes.");
  return h("div", { key: entity.id, class: freshness() },
    h("h2", {}, entity.name, entity.template !== entity.name && h("small", {}, entity.template), gone && h("em", {}, "despawned")),
    ruleText(entity),
    h("div", { class: "links" }, entity.aliases?.map(linkRow)), more(entity.moreAliases, "aliases"),
    clockControls(entity, state.frame.clocks),
    !entity.attributes ? empty("It has no attributes.") : h("table", { id: "attributes" },
      h("thead", {}, h("tr", {}, ["Attribute", "Base", "Value"].map(title => h("th", {}, title)))),
      h("tbody", {}, entity.attributes.map(attribute => attributeRow(entity, attribute)))),
    more(entity.moreAttributes, "attributes"), triggerList(entity));
}

function inputChip(input) {
  const elsewhere = input.entity.id && input.entity.id !== state.entity.id;
  return h("button", { class: "chip", disabled: !input.entity.id && "", title: input.value, onclick: () => visit(input) },
    input.reference, " ", h("b", {}, short(input.value)), elsewhere && ` on ${input.entity.name}`);
}

function stepRow(step) {
  const note = step.reason ? `left out: ${step.reason}` :
    [step.weight && `weighted ${short(step.weight)} in its group`, step.held && "on a cycle"].filter(Boolean).join(", ");
  const number = (x, shown) => h("td", { class: "value" }, shown && h("span", { watch: x, title: x }, short(x)));
  return h("tr", { key: [step.text, step.source], class: step.reason ? "left-out" : undefined },
    h("td", {}, h("code", {}, step.text), note && h("span", { class: "dim" }, note),
      step.inputs && h("div", { class: "inputs" }, step.inputs.map(inputChip), more(step.moreInputs, "inputs"))),
    h("td", { class: "dim" }, step.source),
    number(step.amount, !step.reason && !step.text.startsWith("round ")), number(step.total, !step.reason));
}

const TITLE_WIDTH = 170;

function detailPanel(room) {
  const { entity, breakdown, choice, series, pointer } = state;
  if (!entity) return [];
  if (!choice.attribute) return empty("Click a value for its breakdown, its dependency graph and its plot.");
  if (!breakdown && state.gone) return [];
  if (!breakdown) return state.answered ? empty(`${entity.name} has no ${choice.attribute}. Click one of its values.`) : waiting();
  const root = breakdown.nodes[0];
  const beside = room >= TITLE_WIDTH + 300; // where there is room, the plot stands beside the title
  const point = x => { state.pointer = x; draw(); };
  return h("div", { key: [entity.id, root.attribute, root.tags], class: `sheet ${freshness() ?? ""}` },
    h("div", { class: beside ? "top beside" : "top" },
      h("h2", { style: { width: beside ? `${TITLE_WIDTH}px` : "" } },
        h("span", {}, breakable(root.attribute)), h("small", {}, queryText(root.tags)), h("output", { watch: root.value, title: root.value }, short(root.value))),
      series.has(root.attribute) && plot(series.get(root.attribute), beside ? room - TITLE_WIDTH : room, pointer, point)),
    h("div", { class: "steps" },
      h("table", { id: "breakdown" },
        h("thead", {}, h("tr", {}, ["Breakdown", "Source", "Amount", "Total"].map(title => h("th", {}, title)))),
        h("tbody", {}, breakdown.steps?.map(stepRow), breakdown.leftOut?.map(stepRow))),
      more(breakdown.moreSteps, "steps")),
    h("h3", {}, "Depends on"),
    breakdown.edges ? h("div", { class: "canvas" }, h("div", {}, graph(breakdown, room - 14, visit))) : h("p", { class: "dim" }, "Nothing else."));
}
