// Text for the page. Users' words only ever enter it as text nodes.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Writing the same text again would cost a layout, and be read aloud again. */
export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

/** A whole number of any size, from a number, a BigInt or its digits. */
export function counted(number) {
  const whole = BigInt(number);
  const long = String(whole).length > 15;
  return whole
    .toLocaleString("en", long ? { notation: "scientific", maximumFractionDigits: 3 } : {})
    .replace("E", "e");
}

export function compact(number) {
  if (number >= 1e15) return number.toExponential(1).replace("+", "");
  return number.toLocaleString("en", number >= 1e5 ? { notation: "compact" } : {});
}
