// What is cut off, sticks out of the window, or lies on another part.
globalThis.layoutFaults = (root) => {
  // On a phone the buttons float above whatever has yet to be scrolled into view.
  root.querySelector(".km-transport").style.position = "static";
  const shown = (selector) => [...root.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const parts = shown(
    ".km-toolbar > :not(span), .km-transport > *, .km-panel header > *, .km-area, .km-caption, .km-side, .km-photo figure",
  );
  const boxes = parts.map((node) => node.getBoundingClientRect());
  const name = (node) => node.className || node.textContent.slice(0, 30);
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return [
    ...parts.filter((_, i) => boxes[i].right > innerWidth || boxes[i].left < 0).map((node) => `outside: ${name(node)}`),
    ...parts.flatMap((a, i) =>
      parts.filter((_, j) => j > i && overlap(boxes[i], boxes[j])).map((b) => `${name(a)} on ${name(b)}`),
    ),
    ...shown(".km-panel header > *, button:not(.km-icon), .km-side")
      .filter((node) => node.scrollWidth > node.clientWidth + 1 && node.clientWidth)
      .map((node) => `cut: ${name(node)}`),
    ...shown(".km-body .km-area")
      .filter((node) => Math.min(node.clientWidth, node.clientHeight) < 90)
      .map(() => "tiny picture"),
  ];
};
