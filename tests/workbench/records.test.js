import assert from "node:assert/strict";
import { CORPUS, flowCurve, onBench, study } from "./each.js";

const many = Object.fromEntries(
  Array.from({ length: 30 }, (_, index) => [`oil${index + 1}.csv`, flowCurve(1 + index / 100)]),
);
many["oil17.csv"] = flowCurve(1).replace(/,(\d.*)/g, (_, own, at) => `,${own * (1 + 0.03 * Math.sin(at * at))}`);

onBench(
  "the panels are paged by the keyboard, and the worst is left out with its reason",
  { ...many, ...study('[steps.oil]; kind = "flow-curve"; files = "*.csv"') },
  async (bench, page) => {
    await bench.click("All records");
    const names = () => page.locator(".panel b").allInnerTexts();
    const first = await names();
    await page.keyboard.press("ArrowRight");
    await bench.settled();
    assert.deepEqual([first[0], first.length, new Set([...first, ...(await names())]).size], ["oil17", 24, 30]);
    await page.keyboard.press("ArrowLeft");
    await bench.settled();
    await page.getByLabel("Leave out oil17", { exact: true }).click();
    await bench.set("Reason to leave out oil17", "no");
    await bench.click("Leave it out");
    assert.match(await page.locator("#notice").innerText(), /only with a reason/);
    await bench.set("Reason to leave out oil17", "a bubble");
    await bench.click("Leave it out");
    assert.ok(!(await names()).includes("oil17"));
    const step = await bench.sameResults("oil");
    assert.equal(step.records.length, 29);
    assert.match(bench.run().report, /oil17.*a bubble/);
    await bench.click("All records");
    await bench.click("Bring back");
    assert.equal((await names())[0], "oil17");
  },
);

onBench(
  "a force map is a picture whose pixels open their curves",
  { "cell.jpk-qi-data": { from: `${CORPUS}/native/jpk-qi.jpk-qi-data` } },
  async (bench, page) => {
    await bench.click(/^Indentation/);
    await bench.set("Probe", "sphere");
    await bench.set("Radius", "5 µm");
    await bench.click("Apply to all");
    const wanted = bench.run().steps.indentation.records[2];
    const spot = await bench.spot(".map", wanted.values.position_x.value, wanted.values.position_y.value);
    await page.mouse.click(spot.x, spot.y);
    await bench.settled();
    const before = await bench.sameRecord("indentation");
    assert.equal(before.name, wanted.name);
    await bench.drag(await bench.spotOfLine("#whole-figure", 20), await bench.spotOfLine("#whole-figure", 40));
    await bench.click("Strike out", page.locator("#whole-figure"));
    const others = (step) => step.records.filter((own) => own.name !== wanted.name).map((own) => own.used?.rows);
    assert.ok((await bench.sameRecord("indentation")).used.rows < before.used.rows);
    const after = others(bench.run().steps.indentation);
    await bench.click("Undo");
    assert.deepEqual(after, others(bench.run().steps.indentation));
  },
);
