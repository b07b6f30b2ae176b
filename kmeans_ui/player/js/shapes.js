// Marker shapes and colours, so that clusters differ by more than colour.

const PLUS = [
  [-0.4, -1.2],
  [0.4, -1.2],
  [0.4, -0.4],
  [1.2, -0.4],
  [1.2, 0.4],
  [0.4, 0.4],
  [0.4, 1.2],
  [-0.4, 1.2],
  [-0.4, 0.4],
  [-1.2, 0.4],
  [-1.2, -0.4],
  [-0.4, -0.4],
];

const OUTLINES = {
  square: [
    [-0.88, -0.88],
    [0.88, -0.88],
    [0.88, 0.88],
    [-0.88, 0.88],
  ],
  "triangle-up": [
    [0, -1.3],
    [1.25, 0.85],
    [-1.25, 0.85],
  ],
  diamond: [
    [0, -1.25],
    [1.25, 0],
    [0, 1.25],
    [-1.25, 0],
  ],
  "triangle-down": [
    [0, 1.3],
    [-1.25, -0.85],
    [1.25, -0.85],
  ],
  cross: PLUS,
  x: PLUS.map(([x, y]) => [(x - y) * Math.SQRT1_2, (x + y) * Math.SQRT1_2]),
};

export function traceShape(path, symbol, x, y, radius) {
  const outline = OUTLINES[symbol];
  if (!outline) {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
    return;
  }
  const [lastX, lastY] = outline.at(-1);
  path.moveTo(x + lastX * radius, y + lastY * radius);
  for (const [dx, dy] of outline) path.lineTo(x + dx * radius, y + dy * radius);
}

// A cluster's marker, for lists and tables.
export function swatch({ colours, symbols }, k) {
  const corners = OUTLINES[symbols[k]]?.map(([x, y]) => `${50 + x * 38}% ${50 + y * 38}%`);
  const node = document.createElement("span");
  node.className = "km-swatch";
  node.style.background = colours[k];
  node.style.clipPath = corners ? `polygon(${corners.join()})` : "circle(40%)";
  return node;
}

export function channels(hex) {
  return [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
}

// As an ImageData's pixel, without its opacity.
export function packColour(red, green, blue) {
  return red | (green << 8) | (blue << 16);
}

export function packColours(bytes) {
  const packed = new Uint32Array(bytes.length / 3);
  for (let i = 0; i < packed.length; i++) packed[i] = packColour(bytes[3 * i], bytes[3 * i + 1], bytes[3 * i + 2]);
  return packed;
}

// Each point's mix of the clusters' colours, from its percentage in each.
export function blendColours(percents, colours, k) {
  const parts = colours.slice(0, k).map(channels);
  const packed = new Uint32Array(percents.length / k);
  for (let row = 0; row < packed.length; row++) {
    let [red, green, blue, total] = [0, 0, 0, 0];
    for (let j = 0; j < k; j++) {
      const share = percents[row * k + j];
      red += share * parts[j][0];
      green += share * parts[j][1];
      blue += share * parts[j][2];
      total += share;
    }
    packed[row] = packColour(red / total, green / total, blue / total);
  }
  return packed;
}

export function inkOn(hex) {
  const [red, green, blue] = channels(hex);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 125 ? "#000" : "#fff";
}
