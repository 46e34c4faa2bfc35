// Gives each chart a button that saves it as an SVG file, with its styles written into it.
"use strict";

(() => {
  const SVG = "http://www.w3.org/2000/svg";
  const MARGIN = 8;
  const STYLES = [
    "display", "fill", "fill-rule", "opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin",
    "vector-effect", "shape-rendering", "font-size", "font-weight", "text-anchor", "overflow",
  ];

  function made(name, attributes) {
    const element = document.createElementNS(SVG, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
  }

  function styledCopy(source) {
    const copy = source.cloneNode(false);
    if (source.nodeType !== Node.ELEMENT_NODE) return copy;
    for (const name of copy.getAttributeNames()) if (/^(class|data-)/.test(name)) copy.removeAttribute(name);
    const style = getComputedStyle(source);
    for (const name of STYLES) copy.setAttribute(name, style.getPropertyValue(name));
    if (style.transform.startsWith("matrix")) copy.setAttribute("transform", style.transform);
    copy.append(...Array.from(source.childNodes, styledCopy));
    return copy;
  }

  // The words of the page around the drawing, each where it stands.
  function* words(node, origin) {
    const style = getComputedStyle(node.parentElement);
    const range = document.createRange();
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const box = range.getBoundingClientRect();
      if (!box.width) continue;
      const text = made("text", {
        x: box.left - origin.left, y: box.top - origin.top + 0.78 * box.height, textLength: box.width,
        fill: style.color, "font-size": style.fontSize, "font-weight": style.fontWeight,
      });
      text.textContent = word;
      yield text;
    }
  }

  // A legend's sign, which the page draws with CSS.
  function sign(key, origin) {
    const style = getComputedStyle(key, "::before");
    const box = key.getClientRects()[0];
    const [x, y, width] = [box.left - origin.left, box.top - origin.top + box.height / 2, parseFloat(style.width)];
    if (style.borderTopStyle === "none" || style.borderLeftStyle !== "none") {
      const stroke = style.borderLeftStyle === "none" ? "none" : style.borderLeftColor;
      const paint = { stroke, fill: style.backgroundColor, opacity: style.opacity };
      return made("rect", { x, y: y - 4, width, height: 8, rx: key.matches(".bar") ? 2 : 4, ...paint });
    }
    const dashes = { dashed: "5 4", dotted: "1.5 3" }[style.borderTopStyle] || "none";
    const pen = { stroke: style.borderTopColor, "stroke-width": 2, "stroke-dasharray": dashes };
    return made("line", { x1: x, x2: x + width, y1: y, y2: y, ...pen });
  }

  function* pieces(node, origin) {
    if (node.nodeType === Node.TEXT_NODE) yield* words(node, origin);
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches("button, figcaption")) return;
    if (!node.getClientRects().length) return;
    if (node.matches(".key")) yield sign(node, origin);
    if (node.namespaceURI !== SVG) {
      for (const child of node.childNodes) yield* pieces(child, origin);
      return;
    }
    const { left, top, width, height } = node.getBoundingClientRect();
    const copy = styledCopy(node);
    const place = { x: left - origin.left, y: top - origin.top, width, height };
    for (const [key, value] of Object.entries(place)) copy.setAttribute(key, value);
    yield copy;
  }

  function save(chart, name) {
    const whole = chart.getBoundingClientRect();
    const top = (chart.querySelector(".plot") || chart).getBoundingClientRect().top;
    const origin = { left: whole.left - MARGIN, top: top - MARGIN };
    const [width, height] = [whole.right + MARGIN - origin.left, whole.bottom + MARGIN - origin.top];
    const page = getComputedStyle(document.body);
    const svg = made("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": page.fontFamily });
    svg.append(
      document.querySelector(".shapes defs").cloneNode(true),
      made("rect", { width, height, fill: page.backgroundColor }),
      ...pieces(chart, origin)
    );
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
    link.download = `${name}.svg`;
    link.click();
  }

  for (const chart of document.querySelectorAll("figure, .forest")) {
    const caption = chart.querySelector("figcaption b");
    const title = chart.id || (caption && caption.textContent) || chart.closest("section").id;
    const button = document.createElement("button");
    button.type = "button";
    button.className = "save";
    button.textContent = "Save SVG";
    button.addEventListener("click", () => save(chart, title.replace(/[^\p{L}\p{N}]+/gu, "-")));
    chart.append(button);
  }
})();
