// Runs in the page. Times are from an action until the frame that shows its result has been painted.

function afterPaint() {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    requestAnimationFrame(() => channel.port2.postMessage(null));
  });
}

function until(isDone) {
  return new Promise((resolve) => {
    if (isDone()) return resolve();
    const observer = new MutationObserver(() => {
      if (!isDone()) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}

async function timed(act, read, frames = 1) {
  const before = read();
  const began = performance.now();
  act();
  await until(() => read() !== before);
  for (let frame = 0; frame < frames; frame++) await afterPaint();
  return performance.now() - began;
}

const player = () => document.querySelector("[data-testid=kmeans-player]");
const click = (name) => () =>
  [...document.querySelectorAll("button")].find((button) => button.textContent.startsWith(name)).click();

globalThis.timing = {
  // A step counts until the frame after, by when the screen has surely shown it.
  step: () => timed(click("Next"), () => player().dataset.step, 2),
  rerunStep: () => timed(click("Next"), () => document.querySelector(".gtitle")?.textContent ?? "Step 0.", 2),
  newStart: () => timed(click("New start"), () => player().dataset.run),
  jump(share) {
    const scrubber = player().querySelector("input[type=range]");
    const scrub = () => {
      scrubber.value = Math.round(share * scrubber.max);
      scrubber.dispatchEvent(new Event("input"));
    };
    return timed(scrub, () => player().dataset.step);
  },
  async framesPerSecond() {
    click("Next")();
    const began = performance.now();
    let frames = 0;
    for (; document.querySelector("[data-moving]"); frames++) await new Promise(requestAnimationFrame);
    return (1000 * frames) / (performance.now() - began);
  },
  // Resolves with the time from the next click to another player's first picture.
  armScreen() {
    const old = player();
    const isNew = () => Boolean(player() && player() !== old && player().dataset.step);
    globalThis.screenPainted = new Promise((resolve) => {
      document.addEventListener("click", () => resolve(timed(() => {}, isNew)), { once: true, capture: true });
    });
  },
  // Resolves with the time from the next such event to the next run painted.
  armRun(type) {
    globalThis.runPainted = new Promise((resolve) => {
      const start = () =>
        resolve(
          timed(
            () => {},
            () => player().dataset.run,
          ),
        );
      document.addEventListener(type, start, { once: true, capture: true });
    });
  },
};
