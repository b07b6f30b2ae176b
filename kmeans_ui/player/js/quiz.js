// Predict, then reveal: asks the coming frame's question, and says how near the guess was.

import { button, count, fill, formatNumber } from "./dom.js";
import { gap } from "./geometry.js";
import { centroidsOf, rowsOf } from "./payload.js";
import { clusterName } from "./tables.js";

export class Quiz {
  constructor(player) {
    this.player = player;
    this.reset();
  }

  reset() {
    this.question = null;
    this.verdict = null;
  }

  // False when there is nothing to ask, or it has been asked already.
  ask() {
    const { player } = this;
    const question = player.coming?.question;
    if (this.question || !question) return false;
    const [picture] = player.pictures;
    const inView = (place) => picture.viewport.shows(place, 12);
    const points = question.answers?.map((answer, i) => ({
      answer,
      at: rowsOf(question.places, 2)[i],
      distances: rowsOf(question.distances, question.distances.length / question.answers.length)[i],
    }));
    if (points) {
      const seen = points.filter(({ at }) => inView(at));
      this.question = seen.find(({ at }) => picture.centroidNear(picture.viewport.toPixels(at), 4) < 0) ?? seen[0];
    } else {
      const ends = [player.cursors[0].frame, player.coming].map((frame) => centroidsOf(frame)[question.cluster]);
      this.question = ends.every(inView) ? question : null;
    }
    this.verdict = null;
    if (!this.question) {
      this.question = points?.[0] ?? question;
      player.zoom(null);
    }
    return true;
  }

  get wantsPlace() {
    return this.question?.cluster !== undefined;
  }

  guessCluster(guess) {
    const { at, answer, distances } = this.question;
    const { texts } = this.player;
    const [guessed, nearest] = [guess, answer].map((cluster) => formatNumber(distances[cluster], 3));
    const template = guess === answer ? texts.guess_right : guessed === nearest ? texts.guess_close : texts.guess_wrong;
    this.reveal(fill(template, { guess, answer, guessed, nearest }), [{ kind: "ring", at }]);
  }

  guessPlace(place) {
    const { cluster } = this.question;
    const { texts, cursors, coming, show } = this.player;
    const [from, to] = [cursors[0].frame, coming].map((frame) => centroidsOf(frame)[cluster]);
    const guess = show.view.oneColumn ? [place[0], 0] : place;
    const values = { cluster, moved: formatNumber(gap(from, to), 3), missed: formatNumber(gap(guess, to), 3) };
    const marks = [
      { kind: "cross", at: guess, label: texts.your_guess, alarm: true },
      { kind: "jump", at: guess, to },
    ];
    this.reveal(fill(show.view.flat ? texts.guess_distance : texts.guess_distance_in_picture, values), marks);
  }

  reveal(sentence, marks) {
    this.player.go(this.player.step + 1, true, () => (this.verdict = { sentence, marks }));
  }

  get marks() {
    const { question, player } = this;
    if (!question) return this.verdict?.marks ?? [];
    const at = this.wantsPlace ? centroidsOf(player.cursors[0].frame)[question.cluster] : question.at;
    return [
      { kind: "halo", at, label: "?", alarm: true },
      ...(this.wantsPlace ? [] : [{ kind: "ring", at, alarm: true }]),
    ];
  }

  get banner() {
    const { question, player } = this;
    const { texts, look } = player;
    if (!question) return [this.verdict?.sentence ?? (player.coming ? texts.predict_idle : texts.predict_over)];
    if (this.wantsPlace) return [fill(texts.ask_move, question)];
    const choices = count(question.distances.length).filter((k) => Number.isFinite(question.distances[k]));
    const choice = (k) =>
      button(clusterName(look, k), () => this.guessCluster(k), {
        "aria-label": fill(texts.hover_cluster, { cluster: k }),
      });
    return [texts.ask_join, ...choices.map(choice)];
  }
}
