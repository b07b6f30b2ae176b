// Plane geometry for drawing. A box is [left, right, bottom, top] in data units.

// Maps a box onto a rectangle of pixels, at the same scale on both axes.
export class Viewport {
  constructor(box, width, height) {
    const [left, right, bottom, top] = box;
    this.width = width;
    this.height = height;
    this.pixel = Math.max((right - left) / width, (top - bottom) / height);
    const [x, y] = [(left + right) / 2, (bottom + top) / 2];
    const [halfWidth, halfHeight] = [(this.pixel * width) / 2, (this.pixel * height) / 2];
    this.box = [x - halfWidth, x + halfWidth, y - halfHeight, y + halfHeight];
  }

  toPixels([x, y]) {
    return [(x - this.box[0]) / this.pixel, (this.box[3] - y) / this.pixel];
  }

  toData([across, down]) {
    return [this.box[0] + across * this.pixel, this.box[3] - down * this.pixel];
  }

  // Whether a place is at least this many pixels inside the edges.
  shows(place, margin) {
    const [across, down] = this.toPixels(place);
    return Math.min(across, down, this.width - across, this.height - down) >= margin;
  }

  // Drops the digits that are finer than a pixel, which would only lengthen a link.
  rounded(value) {
    const exponent = Math.floor(Math.log10(this.pixel));
    return Number(`${Math.round(value / 10 ** exponent)}e${exponent}`);
  }
}

export function scaledBox([left, right, bottom, top], factor) {
  const [dx, dy] = [((right - left) * (factor - 1)) / 2, ((top - bottom) * (factor - 1)) / 2];
  return [left - dx, right + dx, bottom - dy, top + dy];
}

// Round numbers from low to high, and at most about `most` of them.
export function ticks(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const stride = power * [1, 2, 5, 10].find((factor) => (high - low) / (power * factor) <= most);
  const first = Math.ceil(low / stride);
  return Array.from({ length: Math.floor(high / stride) - first + 1 }, (_, i) =>
    Number(((first + i) * stride).toPrecision(12)),
  );
}

// The outline two standard deviations from a centre, for the covariance [xx, xy, yx, yy].
export function ellipse([x, y], [xx, xy, , yy]) {
  const a = Math.sqrt(xx);
  const b = a && xy / a;
  const c = Math.sqrt(Math.max(0, yy - b * b));
  return Array.from({ length: 60 }, (_, i) => {
    const [u, v] = [2 * Math.cos((Math.PI * i) / 30), 2 * Math.sin((Math.PI * i) / 30)];
    return [x + a * u, y + b * u + c * v];
  });
}

export function gap([x0, y0], [x1, y1]) {
  return Math.hypot(x1 - x0, y1 - y0);
}

// The Voronoi polygon of each site within a rectangle, in pixels. A null site gets none.
// They are cut here, not in Python, because they follow every frame of a glide, drag or zoom.
export function cellPolygons(sites, width, height, stretch) {
  const [left, right, top, bottom] = [-4, width + 4, -4, height + 4];
  return sites.map((site, k) => {
    let polygon = site
      ? [
          [left, top],
          [right, top],
          [right, bottom],
          [left, bottom],
        ]
      : [];
    sites.forEach((other, j) => {
      if (!other || j === k || !polygon.length) return;
      if (site[0] !== other[0] || site[1] !== other[1]) polygon = cutAtBisector(polygon, site, other, stretch);
      else if (j < k) polygon = [];
    });
    return polygon;
  });
}

function cutAtBisector(polygon, [x0, y0], [x1, y1], [wide, tall]) {
  const [dx, dy] = [(x1 - x0) * wide ** 2, (y1 - y0) * tall ** 2];
  const middle = ((x0 + x1) * dx + (y0 + y1) * dy) / 2;
  const sideOf = (corner) => corner[0] * dx + corner[1] * dy - middle;
  if (polygon.every((corner) => sideOf(corner) <= 0)) return polygon;
  const beyond = polygon.map(sideOf);
  const kept = [];
  polygon.forEach((corner, i) => {
    const next = (i + 1) % polygon.length;
    if (beyond[i] <= 0) kept.push(corner);
    if (beyond[i] <= 0 !== beyond[next] <= 0) {
      kept.push(between(corner, polygon[next], beyond[i] / (beyond[i] - beyond[next])));
    }
  });
  return kept;
}

export function between(from, to, share) {
  return from.map((value, i) => value + (to[i] - value) * share);
}
