// Dragging by keyboard: whatever can be dragged has a handle that Tab reaches and the arrows move.

import { button, count, element, fill } from "./dom.js";
import { centroidsOf, isPlaced, pointAt } from "./payload.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MOST_HANDLES = 12;
const DROP_MILLISECONDS = 600;

// The pixel that an arrow key leads to, within the picture.
export function nudged(pixels, { key, shiftKey }, { width, height }) {
  const stride = shiftKey ? 2 : 20;
  return [width, height].map((limit, i) =>
    Math.max(0, Math.min(limit, (pixels?.[i] ?? limit / 2) + stride * (ARROWS[key]?.[i] ?? 0))),
  );
}

export class Handles {
  constructor(player, picture) {
    Object.assign(this, { player, picture, node: element("div", { class: "km-handles" }) });
    picture.area.append(this.node);
  }

  get places() {
    const { options, view } = this.player.show;
    if (options.movableRow !== null) return [this.picture.heldPoint ?? pointAt(view, options.movableRow)];
    const centroids = this.picture.held ?? centroidsOf(this.picture.cursor.frame);
    return options.movable && !this.player.tools.aiming && centroids.length <= MOST_HANDLES ? centroids : [];
  }

  draw() {
    const { places, node, picture } = this;
    if (node.children.length !== places.length)
      node.replaceChildren(...count(places.length).map((k) => this.handle(k)));
    places.forEach((place, k) => {
      const [left, top] = isPlaced(place) ? picture.viewport.toPixels(place) : [-1, -1];
      node.children[k].hidden = !(isPlaced(place) && picture.viewport.shows(place, 0));
      node.children[k].style.cssText = `left:${left}px;top:${top}px`;
    });
  }

  handle(cluster) {
    const { player, picture } = this;
    const keydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const drag = player.tools.take(picture, cluster);
      drag.move(nudged(picture.viewport.toPixels(this.places[cluster]), event, picture.viewport));
      this.draw();
      player.inHand = true;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        drag.drop();
        player.letGo();
      }, DROP_MILLISECONDS);
    };
    const name = player.show.options.movable ? fill(player.texts.move_centroid, { cluster }) : player.texts.move_point;
    return button("", undefined, { keydown, "aria-label": name });
  }
}
