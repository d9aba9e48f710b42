// Times gestures on one record of the study in a folder, and prints each one's times in ms as JSON. `workbench.py` runs it.

import { Bench, launch } from "../tests/workbench/support.js";

const REPEATS = 9;
const OWN = "#own-figure";

/**
 * Runs in the page. It will have the time from the next release of the button to the first frame after the figure has changed.
 * @param {string} figure
 * @returns {{time: Promise<number>}}
 */
function stopwatch(figure) {
  const picture = () => document.querySelector(`${figure} .plot`)?.getAttribute("data-picture");
  const before = picture();
  const time = new Promise((resolve, reject) => {
    let began = 0;
    addEventListener("pointerup", (event) => (began = event.timeStamp), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      if (!began || !picture() || picture() === before) return;
      observer.disconnect();
      // A task that is set in a frame's callback runs once that frame is painted.
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    setTimeout(() => reject(new Error("the figure has not changed")), 10_000);
  });
  return { time };
}

const browser = await launch();
const bench = await Bench.open(browser, process.argv[2]);
const { page } = bench;
page.setDefaultTimeout(60_000);
await bench.click("One record");

/** A row that the figure shows, at this share of its way along x. @param {number} share */
async function pointAt(share) {
  /** @type {import("../src/workbench/script/picture.js").Trace} */
  const { x, line } = (await bench.picture(OWN)).frames[0].traces.find(
    (/** @type {{line: unknown}} */ own) => own.line,
  );
  const index = Math.floor(share * (x.length - 1));
  return { x: Number(x[index]), line: Number(line?.[index]) };
}

/** Each makes ready, and returns what ends the gesture. @type {Record<string, (turn: number) => Promise<() => Promise<void>>>} */
const GESTURES = {
  "strike out": async (turn) => {
    await page.getByLabel("Line", { exact: true }).fill(String((await pointAt(0.3 + 0.04 * turn)).line));
    return () => page.locator(OWN).getByRole("button", { name: "Strike out" }).click();
  },
  "drag the range": async () => {
    // All the drags together must leave a force curve enough of its rise.
    const end = await bench.spot(OWN, (await pointAt(0.975)).x);
    await bench.drag(page.getByTitle("End of the range"), end, false);
    return () => page.mouse.up();
  },
  "next record": async () => () => page.getByRole("link", { name: "Next →" }).click(),
};

/** @type {Record<string, number[]>} */
const times = {};
for (const [name, prepare] of Object.entries(GESTURES)) {
  if (name === "next record" && (await page.getByRole("link", { name: "Next →" }).count()) === 0) continue;
  times[name] = [];
  for (let turn = 0; turn < REPEATS; turn++) {
    const finish = await prepare(turn);
    const watch = await page.evaluateHandle(stopwatch, OWN);
    await finish();
    times[name].push(await watch.evaluate((own) => own.time));
    // A user goes on after a moment, whether or not the other records are done.
    await page.waitForTimeout(300);
  }
}
console.log(JSON.stringify(times));
await bench.close();
await browser.close();
