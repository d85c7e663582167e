// Values over time. A series is a list of {time, value}, with times in
// milliseconds of the browser's clock. It starts when the entity is selected.

const PLOT_SPAN = 60_000;
const SPARK_SPAN = 15_000;

function record(series, time, value) {
  const [before, last] = series.slice(-2);
  if (last?.value === value && before.value === value) last.time = time;
  else series.push({ time, value });
  while (series.length > 2 && series[1].time < time - PLOT_SPAN) series.shift();
}

// recent returns the samples of the last span, the first moved up to its start.
function recent(series, span) {
  const start = series.at(-1).time - span;
  const first = Math.max(series.findLastIndex(sample => sample.time <= start), 0);
  return series.slice(first).map(({ time, value }) => ({ time: Math.max(time, start), value }));
}

function extent(samples) {
  const values = samples.map(sample => sample.value);
  return [Math.min(...values), Math.max(...values)];
}

// scale maps low..high to from..to. Halving keeps the largest numbers from overflowing.
const scale = (low, high, from, to) => x =>
  high / 2 === low / 2 ? (from + to) / 2 : from + (x / 2 - low / 2) / (high / 2 - low / 2) * (to - from);

// staircase holds each value until the next sample, since nothing is known in between.
function staircase(samples, x, y) {
  return samples.map(({ time, value }, i) => `${i ? "H" : "M"}${x(time).toFixed(1)}${i ? "V" : " "}${y(value).toFixed(1)}`).join("");
}

function sparkline(series) {
  const samples = recent(series, SPARK_SPAN), [low, high] = extent(samples);
  const x = scale(samples[0].time, samples.at(-1).time, 1, 55);
  return h("svg", { class: "spark", width: 56, height: 18, "aria-hidden": "true" },
    low < high && h("path", { d: staircase(samples, x, scale(low, high, 16, 2)) }));
}

// plot draws a series. pointer is where the mouse is across it, or null, and point is told when that changes.
function plot(series, width, pointer, point) {
  const height = 150, left = 58, right = width - 14, top = 12, bottom = height - 24;
  const end = series.at(-1).time;
  const span = [10_000, 20_000, 40_000].find(span => end - series[0].time <= span) ?? PLOT_SPAN;
  const samples = recent(series, span), [low, high] = extent(samples);
  const x = scale(end - span, end, left, right), y = scale(low, high, bottom - 8, top);
  const line = staircase(samples, x, y);
  const time = pointer === null ? end : Math.min(Math.max(scale(left, right, end - span, end)(pointer), samples[0].time), end);
  const marked = samples.findLast(sample => sample.time <= time).value;
  const onLeft = x(time) > width / 2;
  return h("svg", {
    id: "plot", width, height, role: "img", "aria-label": `Between ${short(low)} and ${short(high)} in the last ${span / 1000} seconds`,
    onpointermove: event => point(event.clientX - event.currentTarget.getBoundingClientRect().left),
    onpointerleave: () => point(null),
  },
    (low < high ? [low, low / 2 + high / 2, high] : [low]).map(value => [
      h("path", { class: "grid", d: `M${left} ${y(value)}H${right}` }),
      h("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, short(value)),
    ]),
    [[span, "start"], [span / 2, "middle"], [0, "end"]].map(([ago, anchor]) =>
      h("text", { x: x(end - ago), y: height - 6, "text-anchor": anchor }, ago ? `${ago / 1000} s ago` : "now")),
    h("path", { key: "area", class: "area", d: `${line}V${bottom}H${x(samples[0].time)}Z` }),
    h("path", { key: "line", class: "line", d: line }),
    h("circle", { cx: x(time), cy: y(marked), r: 3.5 }),
    pointer !== null && h("text", {
      key: "readout", class: "readout", x: x(time) + (onLeft ? -8 : 8), y: y(marked) + (y(marked) < 30 ? 18 : -8), "text-anchor": onLeft ? "end" : "start",
    }, `${short(marked)}, ${((end - time) / 1000).toFixed(1)} s ago`));
}

