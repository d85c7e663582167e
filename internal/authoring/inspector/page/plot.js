// Values over time. A series is a list of {time, value, afterGap}, with times in
// milliseconds of the browser's clock. It starts when the entity is selected.

const PLOT_SPAN = 60_000;
const SPARK_SPAN = 15_000;
// GAP is the longest wait between two samples that a line is drawn across.
const GAP = 1000;

function record(series, time, value) {
  const before = series.at(-2), last = series.at(-1), afterGap = !last || time - last.time > GAP;
  if (!afterGap && !last.afterGap && last.value === value && before.value === value) last.time = time;
  else series.push({ time, value, afterGap });
  while (series.length > 2 && series[1].time < time - PLOT_SPAN) series.shift();
}

// recent returns the samples of the last span. One that held across its start is moved up to there.
function recent(series, span) {
  const start = series.at(-1).time - span, first = series.findIndex(sample => sample.time > start);
  const samples = series.slice(first);
  return first === 0 || samples[0].afterGap ? samples : [{ ...series[first - 1], time: start }, ...samples];
}

// stretches splits samples at the gaps.
function stretches(samples) {
  const all = [];
  for (const sample of samples) {
    if (sample.afterGap || all.length === 0) all.push([]);
    all.at(-1).push(sample);
  }
  return all;
}

function extent(samples) {
  const values = samples.map(sample => sample.value);
  return [Math.min(...values), Math.max(...values)];
}

// scale maps low..high to from..to. Halving keeps the largest numbers from overflowing.
const scale = (low, high, from, to) => x =>
  high / 2 === low / 2 ? (from + to) / 2 : from + (x / 2 - low / 2) / (high / 2 - low / 2) * (to - from);

// staircase holds each value until the next sample, and lifts the pen over a gap. "h0" makes a lone sample a dot.
function staircase(samples, x, y) {
  return samples.map(({ time, value, afterGap }, i) => {
    const [across, down] = [x(time), y(value)].map(pixels => pixels.toFixed(1));
    return afterGap || i === 0 ? `M${across} ${down}h0` : `H${across}V${down}`;
  }).join("");
}

function sparkline(series) {
  const samples = recent(series, SPARK_SPAN), [low, high] = extent(samples);
  const x = scale(samples[0].time, samples.at(-1).time, 1, 55);
  return h("svg", { class: "spark", viewBox: "0 0 56 18", preserveAspectRatio: "none", "aria-hidden": "true" },
    low < high && h("path", { d: staircase(samples, x, scale(low, high, 16, 2)) }));
}

// plot draws a series. pointer is where the mouse is across it, or null, and point is told when that changes.
function plot(series, width, pointer, point) {
  const height = 88, right = width - 14, top = 12, bottom = height - 24;
  const end = series.at(-1).time;
  const span = [10_000, 20_000, 40_000].find(span => end - series[0].time <= span) ?? PLOT_SPAN;
  const samples = recent(series, span), [low, high] = extent(samples);
  const levels = low < high ? [low, low / 2 + high / 2, high] : [low];
  const left = 12 + Math.max(...levels.map(value => numberWidth(short(value).padEnd(5), 11)));
  const x = scale(end - span, end, left, right), y = scale(low, high, bottom - 8, top);
  const area = stretches(samples).map(stretch => `${staircase(stretch, x, y)}V${bottom}H${x(stretch[0].time)}Z`).join("");
  const time = pointer === null ? end : Math.min(Math.max(scale(left, right, end - span, end)(pointer), samples[0].time), end);
  const at = samples.findLastIndex(sample => sample.time <= time), marked = samples[at].value, inGap = samples[at + 1]?.afterGap;
  const onLeft = x(time) > width / 2;
  return h("svg", {
    id: "plot", width, height, role: "img", "aria-label": `Between ${short(low)} and ${short(high)} in the last ${span / 1000} seconds`,
    onpointermove: event => point(event.clientX - event.currentTarget.getBoundingClientRect().left),
    onpointerleave: () => point(null),
  },
    levels.map(value => [
      h("path", { class: "grid", d: `M${left} ${y(value)}H${right}` }),
      h("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, short(value)),
    ]),
    [[span, "start"], [span / 2, "middle"], [0, "end"]].map(([ago, anchor]) =>
      h("text", { x: x(end - ago), y: height - 6, "text-anchor": anchor }, ago ? `${ago / 1000} s ago` : "now")),
    h("path", { key: "area", class: "area", d: area }),
    h("path", { key: "line", class: "line", d: staircase(samples, x, y) }),
    !inGap && h("circle", { cx: x(time), cy: y(marked), r: 3.5 }),
    pointer !== null && h("text", {
      key: "readout", class: "readout", x: x(time) + (onLeft ? -8 : 8), y: y(marked) + (y(marked) < 30 ? 18 : -8), "text-anchor": onLeft ? "end" : "start",
    }, `${inGap ? "not sampled" : short(marked)}, ${((end - time) / 1000).toFixed(1)} s ago`));
}

