// Reads what payload.py packed, and replays a reel's label changes.

export const NO_LABEL = 255;

const ARRAY_TYPES = { uint8: Uint8Array, uint32: Uint32Array, float32: Float32Array, float64: Float64Array };

// One pack, or several that are joined. A later one's entries replace an earlier one's.
export function unpack(received) {
  // Typed arrays must start on a multiple of their size.
  const bytes = received.byteOffset % 8 ? received.slice() : received;
  const [headerLength, arraysLength] = new Uint32Array(bytes.buffer, bytes.byteOffset, 2);
  const arraysStart = bytes.byteOffset + 8 + headerLength;
  const header = new TextDecoder().decode(bytes.subarray(8, 8 + headerLength));
  const entries = JSON.parse(header, (_, value) =>
    value?.$array ? new ARRAY_TYPES[value.$array](bytes.buffer, arraysStart + value.at, value.length) : value,
  );
  const rest = bytes.subarray(8 + headerLength + arraysLength);
  return rest.length ? { ...entries, ...unpack(rest) } : entries;
}

// A pack without arrays, as the parts of a Blob.
export function pack(entries) {
  const json = new TextEncoder().encode(JSON.stringify(entries));
  return [Uint32Array.of(json.length, 0), json];
}

export function withMethods(show) {
  show.reels.forEach((reel, which) => {
    reel.method = show.methods[which];
    for (const frame of reel.frames) frame.phase = reel.method.phases[frame.phase];
  });
  return show;
}

// The labels of one reel at one step. A reel that ends early stays on its last frame.
export class Cursor {
  constructor(reel, pointCount) {
    this.reel = reel;
    this.labels = new Uint8Array(pointCount).fill(NO_LABEL);
    this.index = -1;
    this.overwritten = [];
  }

  get frame() {
    return this.reel.frames[this.index];
  }

  // The latest frame so far that has this.
  latest(name) {
    return this.reel.frames.findLast((frame, step) => step <= this.index && frame[name]);
  }

  seek(step) {
    const target = Math.min(step, this.reel.frames.length - 1);
    while (this.index < target) {
      this.index += 1;
      const { rows, labels } = this.frame;
      if (!labels) continue;
      this.overwritten[this.index] ??= this.read(rows);
      this.write(rows, labels);
    }
    for (; this.index > target; this.index -= 1) {
      if (this.frame.labels) this.write(this.frame.rows, this.overwritten[this.index]);
    }
  }

  read(rows) {
    const all = this.labels;
    if (!rows) return all.slice();
    const some = new Uint8Array(rows.length);
    for (let i = 0; i < rows.length; i++) some[i] = all[rows[i]];
    return some;
  }

  write(rows, labels) {
    const all = this.labels;
    if (!rows) all.set(labels);
    else for (let i = 0; i < rows.length; i++) all[rows[i]] = labels[i];
  }
}

export function rowsOf(flat, width) {
  return Array.from({ length: flat.length / width }, (_, k) => [...flat.subarray(width * k, width * (k + 1))]);
}

export function centroidsOf(frame) {
  return rowsOf(frame.centroids, 2);
}

export function isPlaced(position) {
  return position !== undefined && Number.isFinite(position[0] + position[1]);
}

// Where each centroid was last seen: one that is NaN now has no place of its own.
export function lastPlaces(reel, index) {
  const places = centroidsOf(reel.frames[index]);
  for (let earlier = index - 1; earlier >= 0 && !places.every(isPlaced); earlier--) {
    centroidsOf(reel.frames[earlier]).forEach((place, k) => {
      if (!isPlaced(places[k])) places[k] = place;
    });
  }
  return places;
}

export function pointAt(view, row) {
  return [view.origin[0] + view.x[row] * view.unit, view.origin[1] + view.y[row] * view.unit];
}

export function rowNumber(view, row) {
  return view.rowNumbers ? view.rowNumbers[row] : row + 1;
}

export function rowName(view, row) {
  if (!view.rowNames) return "";
  view.decodedNames ??= new TextDecoder().decode(view.rowNames).split("\0");
  return view.decodedNames[row];
}
