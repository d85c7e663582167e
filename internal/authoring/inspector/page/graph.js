// The dependency graph. Node 0, the value asked about, is on the right, and
// each input stands to the left of all that read it.

const NODE = { height: 40, gapX: 30, gapY: 12, margin: 12 };

// layOut returns a place for each node, a route for each edge, and the size of the whole.
function layOut(labels, edges) {
  const places = labels.map(({ width }) => ({ width, column: 0, inputs: [], readers: [] }));
  for (const edge of edges) places[edge.to].inputs.push(places[edge.from]);

  // Depth first, leaving out the edges that close a cycle, puts readers before their inputs.
  const order = [], open = new Set();
  (function visit(place) {
    open.add(place);
    for (const input of place.inputs.filter(input => !open.has(input))) {
      if (input.readers.push(place) === 1) visit(input);
    }
    open.delete(place);
    order.push(place);
  })(places[0]);
  for (const place of order.toReversed()) place.column = Math.max(0, ...place.readers.map(reader => reader.column + 1));

  // An edge that skips columns takes a narrow lane in each, so that it crosses no node.
  const columns = [];
  const put = place => (columns[place.column] ??= []).push(place);
  places.forEach(put);
  const routes = edges.map(edge => {
    const back = places[edge.from].column <= places[edge.to].column; // it closes a cycle
    const [from, to] = (back ? [edge.to, edge.from] : [edge.from, edge.to]).map(i => places[i]);
    const route = [to];
    for (let column = to.column + 1; column < from.column; column++) {
      route.unshift({ column, lane: true, width: 0, readers: [route[0]] });
      put(route[0]);
    }
    from.readers = from.readers.map(reader => reader === to ? route[0] : reader);
    return { route: [from, ...route], back };
  });

  // Each stands as near as it can to the middle of its readers.
  const mean = values => values.reduce((sum, x) => sum + x, 0) / (values.length || 1);
  const room = place => place.lane ? 10 : NODE.height + NODE.gapY;
  for (const column of columns) {
    for (const place of column) place.wanted = mean(place.readers.map(reader => reader.y));
    column.sort((a, b) => a.wanted - b.wanted);
    let free = -Infinity;
    for (const place of column) {
      place.y = Math.max(place.wanted, free + room(place) / 2);
      free = place.y + room(place) / 2;
    }
    const drift = mean(column.map(place => place.y - place.wanted));
    for (const place of column) place.y -= drift;
  }
  const all = columns.flat(), top = Math.min(...all.map(place => place.y - room(place) / 2));
  let x = NODE.margin;
  for (const column of columns.toReversed()) {
    const width = Math.max(...column.map(place => place.width));
    for (const place of column) Object.assign(place, { x, width, y: place.y + NODE.margin / 2 - top });
    x += width + NODE.gapX;
  }
  return {
    places, routes,
    width: x - NODE.gapX + 1.5 * NODE.margin,
    height: Math.max(...all.map(place => place.y + room(place) / 2)) + NODE.margin / 2,
  };
}

// edgePath runs from left to right. One that closes a cycle keeps a little below the others.
function edgePath({ route, back }) {
  const [from] = route, right = from.x + from.width, y = place => place.y + (back && !place.lane ? 12 : 0);
  if (route[1] === from) return `M${right + 2} ${from.y - 7}c18 2 18 -14 -2 -10`;
  return `M${right + (back ? 2 : 0)} ${y(from)}` + route.slice(1).map((place, i) => {
    const middle = place.x - NODE.gapX / 2;
    return `C${middle} ${y(route[i])} ${middle} ${y(place)} ${place.x - 2} ${y(place)}` + (place.lane ? `H${place.x + place.width}` : "");
  }).join("");
}

const queryText = tags => tags === "*" ? "{all tags}" : tags && `{${tags}}`;

// label gives a node its two lines, and a width that moves only with a value of over five digits.
function label(node, root, alias) {
  const foreign = !node.source && node.entity.id !== root.entity.id;
  const name = node.source ? node.text : node.base ? `base(${node.attribute})` : node.attribute;
  const where = node.source ?? [foreign && node.entity.name, alias && `@${alias}`, queryText(node.tags)].filter(Boolean).join(" ");
  const first = (node.cut ? "⋯ " : "") + shorten(name, 48), second = shorten(where, 48);
  const number = node.source ? 0 : 6 + numberWidth(short(node.value).padEnd(5), 12.5);
  return { name, foreign, first, second, width: 20 + Math.max(textWidth(first, 12.5) + number, textWidth(second, 10.5)) };
}

function graphNode(node, { name, foreign, first, second }, { x, y, width }, isRoot, visit) {
  const open = node.source ? undefined : () => visit(node);
  const line = second ? 17 : 24, value = short(node.value);
  return h("g", {
    key: [node.entity.id, name, node.tags, node.source], transform: `translate(${x} ${y - NODE.height / 2})`,
    class: `node ${node.source ? "source" : foreign ? "foreign" : isRoot ? "root" : ""}`,
    role: open && "button", tabindex: open && 0, onclick: open, onkeydown: open && (event => event.key === "Enter" && open()),
  },
    h("title", {}, node.source ? `${node.text}, from ${node.source}` : `${name}${queryText(node.tags)} of ${node.entity.name} is ${node.value}`,
      node.cut && "\nClick to see more of what it reads."),
    h("rect", { width, height: NODE.height, rx: node.source ? 12 : 6, watch: node.value }),
    h("text", { class: "name", x: 10, y: line }, first),
    h("text", { class: "where", x: 10, y: 32 }, second),
    !node.source && h("text", { class: "number", x: width - 8, y: line, "text-anchor": "end" }, value));
}

// graph draws nodes and edges, shrunk a little if that makes them fit the room.
function graph({ nodes, edges }, room, visit) {
  const labels = nodes.map((node, i) => label(node, nodes[0], edges.find(edge => edge.from === i && edge.alias)?.alias));
  const { places, routes, width, height } = layOut(labels, edges);
  const zoom = Math.min(Math.max(room / width, 0.8), 1);
  return h("svg", { id: "graph", width: Math.floor(width * zoom), height: Math.ceil(height * zoom), viewBox: `0 0 ${width} ${height}` },
    h("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto-start-reverse" },
      h("path", { d: "M0 0L8 4L0 8Z" })),
    routes.map((route, i) => h("path", {
      class: `edge ${edges[i].idle ? "idle" : ""} ${route.back ? "back" : ""}`, d: edgePath(route), [route.back ? "marker-start" : "marker-end"]: "url(#arrow)",
    })),
    nodes.map((node, i) => graphNode(node, labels[i], places[i], i === 0, visit)));
}


// centreGraph scrolls a new graph that is too tall, so that the value asked about is in view.
function centreGraph() {
  const canvas = document.querySelector(".canvas"), root = canvas?.querySelector(".root");
  if (!root || canvas.centred) return;
  canvas.centred = true;
  const middle = ({ top, height }) => top + height / 2;
  canvas.scrollTop += middle(root.getBoundingClientRect()) - middle(canvas.getBoundingClientRect());
}
