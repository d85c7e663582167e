// The selected entity's log: each run that it had a part in and all that those set off, oldest first.

const LOG_LENGTH = 500;

// last is the number of the last record, and place its place among the runs since the start.
function newLog() {
  return { rows: [], last: 0, start: 0, place: 0 };
}

// acceptLog appends records, and says where some are missing.
function acceptLog(log, { start, records }) {
  if (start !== log.start) {
    if (log.start) log.rows.push({ number: start, gap: "Nothing was recorded while the page was not looking." });
    Object.assign(log, { start, place: log.start ? 0 : undefined });
  }
  for (const run of records ?? []) {
    const missed = run.place - log.place - 1;
    if (missed > 0) log.rows.push({ number: -run.number, gap: `${counted(missed, "run")} went by too fast to list.` });
    log.rows.push(run);
    Object.assign(log, { last: run.number, place: run.place });
  }
  log.rows = log.rows.slice(-LOG_LENGTH);
}

// brokenCast returns the record of an ability's last use, if that was a cast that did not land.
function brokenCast({ rows }, entity, ability) {
  const last = rows.findLast(run => run.kind === "ability" && run.name === ability && run.entity.id === entity.id && !run.refusal);
  return last?.part === "broken" && last;
}

const PART_WORDS = { on_apply: "applied", on_end: "ended", on_expire: "expired", on_use: "used", broken: "cast broken" };

function runTitle({ kind, part, trigger, cancelled }) {
  if (cancelled) return "cancelled";
  if (trigger) return `${trigger} (${part})`;
  if (part === "do") return kind === "ability" ? "landed" : "period";
  return PART_WORDS[part] ?? part;
}

const logNumber = x => x === null ? "not finite" : short(x);

function traceRow({ text, values, happened }) {
  return h("div", { class: happened ? "trace" : "trace skipped", title: !happened && "This line did not happen." },
    h("code", {}, text), values?.map(({ name, value }) => [" ", h("span", {}, `${name} `, h("output", {}, logNumber(value)))]));
}

function logRow(run, entity) {
  if (run.gap) return h("p", { key: run.number, class: "gap" }, run.gap);
  const who = other => other.id ? h("button", { class: "who", onclick: () => select(other) }, other.name) : "a dead entity";
  const elsewhere = other => other.id !== entity.id && [" on ", who(other)];
  const fact = (kind, ...text) => [" ", h("span", { class: kind }, text)];
  return h("div", { key: run.number, class: run.refusal ? "run refused" : "run", final: true },
    h("span", { class: "dim" }, run.time.toFixed(2)),
    h("div", { style: { marginLeft: `${Math.min(run.depth, 6) * 10}px` } }, h("p", {},
      h("b", {}, run.name), queryText(run.tags), " ", runTitle(run), elsewhere(run.entity),
      run.refusal && !run.cancelled && `: ${run.refusal}`, run.repeats > 0 && ` (${run.repeats + 1} times)`,
      run.roles?.map(({ name, sources }) => fact("dim", `${name} `, who(sources[0]))),
      run.rolls?.map(({ name, value }) => fact("dim", `${name} → ${logNumber(value)}`)),
      run.variables?.map(({ name, value }) => fact("dim", `$${name.replace(/^\$/, "")} = ${logNumber(value)}`)),
      run.writes?.map(({ entity: target, attribute, before, wanted, after }) =>
        fact(`write ${after > before ? "rose" : after < before ? "fell" : ""}`, `${attribute} ${short(before)} → ${short(after)}`,
          wanted !== after && ` (clamped from ${short(wanted)})`, target.id !== run.entity.id && [" on ", who(target)])),
      run.more > 0 && fact("dim", `and ${run.more} more`), run.error && fact("fell", `failed: ${run.error}`)),
    run.lines?.map(traceRow)));
}

function logList({ rows }, entity) {
  const views = rows.map(run => run.view ??= logRow(run, entity));
  return h("div", { key: entity.id }, views.length > 0 ? views : h("p", { class: "dim" }, "Nothing has been logged yet."));
}
