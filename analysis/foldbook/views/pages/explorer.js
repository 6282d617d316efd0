// The table that explorer.py describes. A user's text is only ever set as text.
(() => {
  const { headings, groups } = JSON.parse(document.getElementById("groups").textContent);
  const PAGE = 20;
  const STEPS = 255;
  const state = { column: null, down: false, most: PAGE };
  const opened = new Set(groups.slice(0, 1));
  const collator = new Intl.Collator("en", { numeric: true });
  const numeric = headings.map((_, at) => groups.every(({ cells }) => !/[a-z(]/i.test(cells[at][0])));

  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }
  const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
  const kind = (at) => (at && numeric[at] ? "number" : "");

  function picture({ axes: [across, up], dots, grid, curves: [line, lower, upper], caption }) {
    const longest = (axis) => Math.max(...axis.ticks.map(([, text]) => text.length), 1);
    const [left, right, top, bottom] = [14 + 7 * longest(up), 370 - 3 * longest(across), 26, 200];
    const x = (place) => left + ((right - left) * place) / STEPS;
    const y = (place) => bottom - ((bottom - top) * place) / STEPS;
    const path = (values) => values.map((value, at) => `${x(grid[at])},${y(value)}`);
    const text = (words, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, words);
    const bytes = Uint8Array.from(atob(dots), (letter) => letter.charCodeAt());
    const every = Math.ceil((7 * (longest(across) + 1) * across.ticks.length) / (right - left));
    const drawing = svg(
      "svg",
      { viewBox: "0 0 380 240", role: "img", "aria-label": `${up.title} against ${across.title}` },
      ...up.ticks.flatMap(([place, words]) => [
        svg("line", { x1: left, x2: right, y1: y(place), y2: y(place) }),
        text(words, left - 7, y(place) + 4, "end"),
      ]),
      ...across.ticks.filter((_, at) => at % every === 0).flatMap(([place, words]) => [
        svg("line", { x1: x(place), x2: x(place), y1: top, y2: bottom }),
        text(words, x(place), bottom + 17, "middle"),
      ]),
      text(up.title, 2, 13, "start"),
      text(across.title, (left + right) / 2, 235, "middle"),
      svg("polygon", { points: lower ? [...path(lower), ...path(upper).reverse()].join(" ") : "" }),
      ...Array.from({ length: bytes.length / 2 }, (_, at) =>
        svg("circle", { cx: x(bytes[2 * at]), cy: y(bytes[2 * at + 1]), r: 2 })),
      svg("polyline", { points: path(line).join(" ") }),
    );
    return html("figure", {}, drawing, html("figcaption", {}, caption));
  }

  function details({ said, equation, warnings = [], picture: drawn }) {
    const words = html("div", {}, html("p", {}, said));
    if (equation) words.append(html("p", { class: "equation" }, equation));
    const list = html("ul", {}, ...warnings.map((warning) => html("li", {}, warning)));
    const both = html("div", { class: "cards" }, words, drawn ? picture(drawn) : "");
    return html("tr", { class: "details" }, html("td", { colspan: headings.length }, both, list));
  }

  function rows(group) {
    const [[name], ...rest] = group.cells;
    const button = html("button", { "aria-expanded": opened.has(group) }, name);
    const cells = rest.map(([words], at) =>
      html("td", { class: kind(at + 1), "data-label": words ? headings[at + 1] : "" }, words));
    const row = html("tr", { class: "group" }, html("td", {}, button), ...cells);
    row.onclick = () => {
      if (opened.delete(group)) row.nextSibling.remove();
      else opened.add(group), row.after(details(group));
      button.setAttribute("aria-expanded", opened.has(group));
    };
    return opened.has(group) ? [row, details(group)] : [row];
  }

  // A group with no value comes last, whichever way the column is sorted.
  function compare(one, other) {
    const [a, b] = [one, other].map(({ cells }) => cells[state.column][1]);
    if (a === null || b === null) return (a === null) - (b === null);
    return (typeof a === "number" ? a - b : collator.compare(a, b)) * (state.down ? -1 : 1);
  }

  function show() {
    const wanted = search.value.trim().toLowerCase();
    const name = ({ cells }) => cells[0][0].toLowerCase();
    const found = groups.filter((group) => name(group).includes(wanted));
    if (state.column !== null) found.sort(compare);
    found.sort((a, b) => (name(b) === wanted) - (name(a) === wanted));
    if (wanted && found.length && (found.length === 1 || name(found[0]) === wanted)) opened.add(found[0]);
    body.replaceChildren(...found.slice(0, state.most).flatMap(rows));
    count.textContent = `${found.length.toLocaleString("en")} of ${groups.length.toLocaleString("en")}`;
    more.hidden = found.length <= state.most;
    heads.forEach((head, at) =>
      head.setAttribute("aria-sort", at !== state.column ? "none" : state.down ? "descending" : "ascending"));
  }

  const search = html("input", { type: "search", placeholder: "Find by name", "aria-label": "Find by name" });
  const count = html("span", { role: "status" });
  const more = html("button", { class: "more" }, "Show them all");
  const body = html("tbody", {});
  const heads = headings.map((heading, at) => {
    const head = html("th", { class: kind(at) }, html("button", {}, heading));
    const isNumber = groups.some(({ cells }) => typeof cells[at][1] === "number");
    head.onclick = () => {
      Object.assign(state, { down: state.column === at ? !state.down : isNumber, column: at });
      show();
    };
    return head;
  });
  search.oninput = show;
  more.onclick = () => ((state.most = Infinity), show());
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...heads)), body);
  document.getElementById("explorer").append(html("p", {}, search, count), table, more);
  show();
})();
