// The page is described afresh for each frame, as a tree of h() calls, and
// patched into the document. So focus, selection and half-typed numbers survive,
// and a name can only ever become a text node or an attribute's value.

const SVG = "http://www.w3.org/2000/svg";
const byId = id => document.getElementById(id);

// h describes an element. Among its props, these are special:
//   key    tells it from its siblings when they come and go
//   watch  is a number; the element flashes when that changes
//   value  is an input's text, left alone while someone types there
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
  node.shown = props;
  for (const name of Object.keys({ ...before, ...props })) {
    const now = props[name], was = before[name];
    if (name === "value") {
      if (!node.edited && node.value !== now) node.value = now;
    } else if (name === "key" || now === was) {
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
  patchChildren(node, children);
}

function flash(node, rose) {
  const colour = rose ? "var(--rose)" : "var(--fell)";
  const property = node.namespaceURI === SVG ? "fill" : "backgroundColor";
  node.flashing?.cancel();
  node.flashing = node.animate([{ [property]: colour, offset: 0 }], { duration: 1200, easing: "ease-in" });
}

// short writes a number for reading at a glance. Tooltips have all the digits.
function short(x) {
  const size = Math.abs(x);
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return x.toExponential(3).replace(/\.?0+e/, "e");
  return String(Number(size < 1 ? x.toPrecision(3) : x.toFixed(size < 100 ? 3 : 2)));
}

function shorten(text, length) {
  const letters = [...text];
  return letters.length > length ? letters.slice(0, length - 1).join("") + "…" : text;
}

const counted = (n, one, many = one + "s") => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

