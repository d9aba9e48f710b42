// Takes docs/workbench.png: one of the bundled, simulated gels, with a range dragged and a point struck out.

import path from "node:path";
import { Bench, ROOT, folderOf, launch } from "./support.js";

const STUDY = `format = 1

[steps.sweeps]
kind = "frequency-sweep"
files = "*.txt"
origin = "simulated"
model = "power-law"
`;
const OWN = "#own-figure";

const browser = await launch();
const bench = await Bench.open(browser, folderOf({ ".": { from: "data/gels" }, "study.toml": STUDY }));
const { page } = bench;
await bench.click("One record");
await bench.drag(page.getByTitle("Start of the range"), await bench.spot(OWN, 0.08));
const point = await bench.spotOfLine(OWN, 33);
await page.mouse.click(point.x, point.y);
await bench.click("Strike out", page.locator(OWN));
await page.mouse.move(0, 0);
await page.evaluate(() => scrollTo(0, 0));
await page.screenshot({ path: path.join(ROOT, "docs/workbench.png"), clip: { x: 0, y: 0, width: 1280, height: 736 } });
await bench.close();
await browser.close();
