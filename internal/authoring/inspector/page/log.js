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

function runTitle({ kind, part }) {
  if (part === "do") return kind === "ability" ? "landed" : "period";
  return PART_WORDS[part] ?? part;
}

function logRow(run, entity) {
  if (run.gap) return h("p", { key: run.number, class: "gap" }, run.gap);
  const who = other => other.id ? h("button", { class: "who", onclick: () => select(other) }, other.name) : "a dead entity";
  const elsewhere = other => other.id !== entity.id && [" on ", who(other)];
  const fact = (kind, ...text) => [" ", h("span", { class: kind }, text)];
  const number = x => x === null ? "not finite" : short(x);
  return h("div", { key: run.number, class: "run", final: true },
    h("span", { class: "dim" }, run.time.toFixed(2)),
    h("p", { style: { marginLeft: `${Math.min(run.depth, 6) * 10}px` } },
      h("b", {}, run.name), queryText(run.tags), " ", runTitle(run), elsewhere(run.entity),
      run.roles?.map(({ name, sources }) => fact("dim", `${name} `, who(sources[0]))),
      run.rolls?.map(({ name, value }) => fact("dim", `${name} → ${number(value)}`)),
      run.variables?.map(({ name, value }) => fact("dim", `$${name.replace(/^\$/, "")} = ${number(value)}`)),
      run.writes?.map(({ entity: target, attribute, before, wanted, after }) =>
        fact(`write ${after > before ? "rose" : after < before ? "fell" : ""}`, `${attribute} ${short(before)} → ${short(after)}`,
          wanted !== after && ` (clamped from ${short(wanted)})`, target.id !== run.entity.id && [" on ", who(target)])),
      run.more > 0 && fact("dim", `and ${run.more} more`), run.error && fact("fell", `failed: ${run.error}`)));
}

function logList({ rows }, entity) {
  const views = rows.map(run => run.view ??= logRow(run, entity));
  return h("div", { key: entity.id }, views.length > 0 ? views : h("p", { class: "dim" }, "Nothing has been logged yet."));
}
