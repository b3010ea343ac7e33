// Builds elements. Strings only ever become text nodes, so no corpus or user text is markup.

const present = (children) =>
  children.flat(Infinity).filter((child) => child instanceof Node || typeof child === "string");

function build(node, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    // The Content-Security-Policy refuses style attributes, but not the style object.
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) node.classList.add(...classes);
  return fill(node, rest);
}

/** `el("p.hint", {id: "a"}, "text", child)`. Children that are no node or string are left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

export function fill(node, ...children) {
  node.replaceChildren(...present(children));
  return node;
}

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

export const card = (title, ...children) =>
  el("section.card", { "aria-label": title }, el("h3", title), children);

/** A card's heading, with buttons beside it. */
export const heading = (title, ...actions) =>
  el("div.heading", el("h2", title), el("div.actions", actions));

export const warningList = (notices) =>
  notices.length > 0 &&
  el(
    "ul.warnings",
    notices.map(({ message }) => el("li", message)),
  );

/** Columns are `[heading, class]`. A wide table scrolls on its own, by keyboard too. */
export function table(name, columns, rows) {
  const cell = (content, at) =>
    el(at ? "td" : "th", { scope: at ? null : "row", class: columns[at][1] }, content);
  const heads = columns.map(([title, kind]) => el("th", { scope: "col", class: kind }, title));
  const frame = el(
    "div.scroll",
    el(
      "table",
      { "aria-label": name },
      el("thead", el("tr", heads)),
      el(
        "tbody",
        rows.map((row) => el("tr", row.map(cell))),
      ),
    ),
  );
  const more = el("p.hint.more", { hidden: true }, "Scroll sideways for more →");
  new ResizeObserver(() => {
    more.hidden = frame.scrollWidth <= frame.clientWidth;
    frame.tabIndex = more.hidden ? -1 : 0;
  }).observe(frame);
  return el("div", more, frame);
}

/** The text with each span wrapped. Offsets count code points, which a string's indices do not. */
export function marked(text, spans, wrap = (words) => el("mark", words)) {
  const points = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const span of spans) {
    pieces.push(points.slice(done, span.start).join(""));
    pieces.push(wrap(points.slice(span.start, span.end).join(""), span));
    done = span.end;
  }
  return [...pieces, points.slice(done).join("")];
}
