// The page is described afresh for each frame, as a tree of h() calls, and
// patched into the document. So focus, selection and half-typed numbers survive,
// and a name can only ever become a text node or an attribute's value.

const SVG = "http://www.w3.org/2000/svg";
const byId = id => document.getElementById(id);

// h describes an element. Among its props, these are special:
//   key    tells it from its siblings when they come and go
//   watch  is a number; the element flashes when that changes
//   value  is a field's text; see showValue
//   final  says that it will not change, so it is drawn once
//   style  is an object, set through the CSSOM as the page's policy demands
//   on*    are event handlers
function h(tag, props, ...children) {
  return { tag, props, children: children.flat(Infinity).filter(child => child || child === 0) };
}

function render(parent, ...children) {
  patchChildren(parent, h("", {}, children).children);
}

function patchChildren(parent, children) {
  const old = new Map([...parent.childNodes].map(node => [node.slotKey, node]));
  const seen = new Map();
  const nodes = children.map(child => {
    const kind = JSON.stringify([child.tag, child.props?.key]);
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    const slotKey = kind + seen.get(kind);
    const node = old.get(slotKey) ?? Object.assign(create(parent, child), { slotKey });
    old.delete(slotKey);
    if (child.tag) patch(node, child);
    else if (node.data !== String(child)) node.data = child;
    return node;
  });
  for (const node of old.values()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function create(parent, { tag }) {
  if (!tag) return document.createTextNode("");
  return tag === "svg" || parent.namespaceURI === SVG ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function patch(node, { props, children }) {
  const before = node.shown ?? {};
  if (before.final) return;
  node.shown = props;
  patchChildren(node, children); // first, since a select can only take the value of an option that it has
  for (const name of Object.keys({ ...before, ...props })) {
    const now = props[name], was = before[name];
    if (name === "value") {
      showValue(node, now);
    } else if (name === "key" || name === "final" || now === was) {
      continue;
    } else if (name === "watch") {
      if (was !== undefined && now !== undefined) flash(node, now > was);
    } else if (name === "style") {
      Object.assign(node.style, now);
    } else if (name.startsWith("on")) {
      node[name] = now;
    } else if (now === undefined || now === false) {
      node.removeAttribute(name);
    } else {
      node.setAttribute(name, now);
    }
  }
}

// showValue keeps a field current without getting in the way of whoever is in it. A text
// that is selected as a whole stays so, and the next key still replaces it. One with
// a caret in it is left alone, or digits would be added to a number that nobody saw.
function showValue(field, text) {
  if (field.edited || field.value === text) return;
  const focused = field instanceof HTMLInputElement && document.activeElement === field;
  if (focused && field.selectionEnd - field.selectionStart < field.value.length) return;
  field.value = text;
  if (focused) field.select();
}

function flash(node, rose) {
  const colour = rose ? "var(--rose)" : "var(--fell)";
  const property = node.namespaceURI === SVG ? "fill" : "backgroundColor";
  node.flashing?.cancel();
  node.flashing = node.animate([{ [property]: colour, offset: 0 }], { duration: 1200, easing: "ease-in" });
}

// members holds the name of each number that a frame has said belongs to an enum.
const members = new Map();

// short writes a number for reading at a glance, and a member of an enum by name.
// Tooltips have all the digits.
// It never ends on a 0 that rounding made, so 0.9996 does not pass for 1, nor
// for any other round number at which a floor or a condition turns.
function short(x) {
  if (members.has(x)) return members.get(x);
  const size = Math.abs(x), huge = size >= 1e12 || (size > 0 && size < 1e-4);
  const write = digits => huge ? x.toExponential(digits) : size < 1 ? x.toPrecision(digits) : x.toFixed(digits);
  const exact = text => Math.abs(text - x) <= (huge ? size * 1e-15 : Math.max(1e-9, size * 1e-15)); // as the engine forgives
  let digits = size < 100 || huge ? 3 : 2;
  while (digits < 17 && /0(e|$)/.test(write(digits)) && !exact(write(digits))) digits++;
  return huge ? write(digits).replace(/\.?0+e/, "e") : String(Number(write(digits)));
}

function secondsText(seconds) {
  const tenths = Math.ceil(seconds * 10 - 1e-6); // up, so that what still runs never shows 0
  return tenths < 600 ? `${(tenths / 10).toFixed(1)} s` : `${Math.floor(tenths / 600)} min ${Math.floor(tenths % 600 / 10)} s`;
}

// shorten cuts the middle, since names that belong together differ at the end.
function shorten(text, length) {
  const letters = [...text], tail = Math.floor(length / 2);
  return letters.length > length ? [...letters.slice(0, length - tail - 1), "…", ...letters.slice(-tail)].join("") : text;
}

// breakable lets a long name wrap after its dots, rather than be cut.
const breakable = name => name.split(/(?<=[._])/).map((part, i) => [i > 0 && h("wbr", {}), part]);

const ruler = document.createElement("canvas").getContext("2d");
function textWidth(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px Inter, system-ui, sans-serif`;
  return Math.ceil(ruler.measureText(text).width);
}

// numberWidth depends on the number of digits alone, so that a live value does not shake what is around it.
const numberWidth = (text, size) => textWidth("0".repeat(text.length), size, 600);

function contentWidth(element) {
  const { paddingLeft, paddingRight } = getComputedStyle(element);
  return element.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
}

const counted = (n, one, many = one + "s") => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

