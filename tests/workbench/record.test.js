import assert from "node:assert/strict";
import fs from "node:fs";
import { flowCurve, lines, onBench, ramp, study, value } from "./each.js";

const [OWN, WHOLE] = ["#own-figure", "#whole-figure"];
const FLOWS = {
  "a.csv": flowCurve(1, 12),
  "b.csv": flowCurve(2),
  ...study('[steps.oil]; kind = "flow-curve"; files = "*.csv"'),
};
const RAMPS = {
  "a.csv": ramp(1e3),
  "b.csv": ramp(2e3),
  ...study('[steps.gel]; kind = "indentation"; files = "*.csv"; probe = "sphere"; radius = "1 mm"'),
};
const span = (first, last) => Array.from({ length: last - first + 1 }, (_, row) => first + row);

onBench("a point is read off with its line, struck out and brought back", FLOWS, async (bench, page) => {
  await bench.click("One record");
  const [before, spot] = [bench.study, await bench.spotOfLine(OWN, 14)];
  await page.mouse.move(spot.x, spot.y);
  // Line 14 is at 1 1/s, where the law has 10 / 2^¼ Pa s.
  assert.match(
    await page.locator(`${OWN} output`).innerText(),
    /^Line 14 · Shear rate 1 1\/s · Viscosity 8\.[45]\d+ Pa s/,
  );
  await page.mouse.click(spot.x, spot.y);
  await bench.click("Strike out", page.locator(OWN));
  assert.deepEqual(lines(await bench.sameRecord("oil")), [...span(2, 13), ...span(15, 32)]);
  assert.equal(bench.run().steps.oil.records[1].used.rows, 31);

  const cross = await bench.spotOfLine(OWN, 14);
  await page.mouse.click(cross.x, cross.y);
  await bench.click("Bring back", page.locator(OWN));
  assert.equal(bench.study, before);
});

onBench("the same is done by the keyboard alone", FLOWS, async (bench, page) => {
  await bench.click("One record");
  await page.keyboard.press("ArrowRight");
  await bench.settled();
  await page.locator(`${OWN} .plot`).focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "Enter", "Delete"]) await page.keyboard.press(key);
  await bench.settled();
  await bench.set("Shear rate to", "120");
  await page.getByLabel("Shear rate to").press("Enter");
  await bench.settled();
  const record = await bench.sameRecord("oil");
  assert.deepEqual([record.name, lines(record)], ["b", [2, 3, ...span(5, 26)]]);
});

onBench("the fitted range is dragged, for this record and then for all", FLOWS, async (bench, page) => {
  await bench.click("One record");
  await bench.drag(page.getByTitle("End of the range"), await bench.spot(OWN, 12));
  assert.deepEqual(lines(await bench.sameRecord("oil")), span(2, 20));
  // The rows beyond it are still there, so that it can be dragged wider.
  await bench.drag(page.getByTitle("End of the range"), await bench.spot(OWN, 120));
  assert.deepEqual(bench.run().steps.oil.records.map(lines), [span(2, 26), span(2, 32)]);
  await bench.click("Use for all records");
  assert.deepEqual(bench.run().steps.oil.records.map(lines), [span(2, 26), span(2, 26)]);
  assert.doesNotMatch(bench.study, /specimens/);
  await bench.sameRecord("oil");
});

onBench("another law is tried on one record, and taken back", FLOWS, async (bench) => {
  await bench.click("One record");
  const before = bench.study;
  await bench.set("Model", "carreau");
  const record = await bench.sameRecord("oil");
  assert.deepEqual(
    bench.run().steps.oil.records.map((own) => own.model),
    ["carreau", "carreau-yasuda"],
  );
  assert.ok(Math.abs(value(record, "zero_shear_viscosity") - 10) < 0.05);
  await bench.click("Take back");
  assert.equal(bench.study, before);
});

onBench("the contact point and the end of the range are dragged along the depth", RAMPS, async (bench, page) => {
  await bench.click("One record");
  await bench.drag(page.locator(OWN).getByTitle("Contact point"), await bench.spot(OWN, -2e-5));
  const moved = await bench.sameRecord("gel");
  assert.ok(Math.abs(value(moved, "contact_point") - 1.8e-4) < 2e-6 && value(moved, "youngs_modulus") < 950);
  await bench.drag(page.locator(WHOLE).getByTitle("Contact point"), await bench.spot(WHOLE, 0.5, 2e-4));
  assert.ok(Math.abs(value(await bench.sameRecord("gel"), "contact_point") - 2e-4) < 8e-6);
  await bench.click("Take back");
  // A depth of 0.101 mm is a displacement of 0.301 mm, which lies between lines 152 and 153.
  await bench.drag(page.getByTitle("End of the range"), await bench.spot(OWN, 1.01e-4));
  const ranged = await bench.sameRecord("gel");
  const { low, high } = ranged.values.youngs_modulus;
  assert.ok(Math.abs(lines(ranged).at(-1) - 152) <= 1 && low < 1e3 && 1e3 < high);
  // What is typed counts as the axis does too.
  const { unit, factor } = (await bench.picture(OWN)).frames[0].x.shown;
  await page.getByLabel("Depth to").fill(String(0.61e-4 / factor));
  await bench.click("Use only this");
  assert.ok(Math.abs(lines(await bench.sameRecord("gel")).at(-1) - 132) <= 1, unit);
});

onBench("giving one record's law to all says that it replaces another's", FLOWS, async (bench, page) => {
  await bench.click("One record");
  await bench.set("Model", "cross");
  await bench.click("Next →");
  await bench.set("Model", "carreau");
  await bench.click("Use for all records");
  assert.match(await page.locator("#notice").innerText(), /replaced what was set by hand for 1 other record/);
  assert.deepEqual(
    bench.run().steps.oil.records.map((own) => own.model),
    ["carreau", "carreau"],
  );
});

onBench("a phase's edge is dragged, and lines are chosen and named", RAMPS, async (bench, page) => {
  await bench.click("One record");
  assert.ok(lines(await bench.sameRecord("gel")).at(-1) > 195);
  await bench.drag(page.getByTitle(/from load to hold/), await bench.spotOfLine(WHOLE, 172));
  const last = lines(await bench.sameRecord("gel")).at(-1);
  assert.ok(Math.abs(last - 171) <= 1, `${last}`);
  assert.match(bench.study, new RegExp(`"2..${last}" = "load", "${last + 1}..301" = "hold"`));
  await bench.click("Use for all records");
  assert.equal(lines(bench.run().steps.gel.records[1]).at(-1), last);

  await bench.drag(await bench.spotOfLine(WHOLE, 20), await bench.spotOfLine(WHOLE, 40));
  await bench.click("Strike out", page.locator(WHOLE));
  const left = lines(await bench.sameRecord("gel"));
  assert.ok(left.includes(19) && !left.includes(21) && !left.includes(39) && left.includes(41));
  await bench.set("First line", "2");
  await bench.set("Last line", "60");
  await bench.set("Make these lines a phase", "rest");
  assert.equal(lines(await bench.sameRecord("gel"))[0], 61);
});

const wave = Array.from(
  { length: 20000 },
  (_, row) => `${row / 1000},${(row / 100 + Math.sin(row / 300)).toFixed(4)},0\n`,
);
const TRACK = {
  "run.csv": `time [s],x [mm],y [mm]\n${wave.join("")}`,
  ...study('[steps.run]; kind = "track"; files = "run.csv"'),
};

onBench(
  "a long track is thinned, a zoom brings its rows back, and its window is dragged",
  TRACK,
  async (bench, page) => {
    await bench.click("One record");
    const drawn = async (figure) =>
      new Set((await bench.picture(figure)).frames[0].traces.flatMap((own) => own.line ?? []));
    assert.ok((await drawn(OWN)).size < 4000 && (await drawn(WHOLE)).size < 4000);
    await bench.drag(await bench.spot(OWN, 10), await bench.spot(OWN, 10.5));
    await bench.click("Zoom in", page.locator(OWN));
    await bench.set("First line", "5000");
    await bench.set("Last line", "5200");
    await bench.click("Zoom in", page.locator(WHOLE));
    const [own, whole] = [await drawn(OWN), await drawn(WHOLE)];
    assert.ok(span(10100, 10400).every((line) => own.has(line)) && span(5000, 5200).every((line) => whole.has(line)));
    await bench.click("Zoom out", page.locator(OWN));

    await bench.drag(page.getByTitle("Start of the range"), await bench.spot(OWN, 5));
    await bench.drag(page.getByTitle("End of the range"), await bench.spot(OWN, 15));
    const [[first, last]] = (await bench.sameRecord("run")).used.lines;
    assert.ok(Math.abs(first - 5002) < 60 && Math.abs(last - 15002) < 60, `${first} to ${last}`);
    await bench.set("Smoother", "adaptive");
    assert.match(bench.study, /smoother = "adaptive"/);
    await bench.sameRecord("run");
  },
);

onBench(
  "a movement's start is dragged",
  {
    "a.csv": { from: "tests/cases/events/three-bouts.csv" },
    ...study('[steps.swim]; kind = "track"; files = "a.csv"; cycle = 1'),
  },
  async (bench, page) => {
    await bench.click("One record");
    const [[first]] = (await bench.sameRecord("swim")).used.lines;
    await bench.drag(page.getByTitle("Edge 1, from rest to movement"), await bench.spotOfLine(WHOLE, first - 20));
    const [[moved]] = (await bench.sameRecord("swim")).used.lines;
    assert.ok(Math.abs(moved - (first - 20)) <= 2, `${first} became ${moved}`);
  },
);

const bySample = ["one", "two"].map((name, place) =>
  flowCurve(1 + place)
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => `${name},${row}\n`),
);
const mixed = `sample,shear rate [1/s],viscosity [Pa s]\n${bySample[0].flatMap((row, place) => [row, bySample[1][place]]).join("")}`;

onBench(
  "striking out lines spares the other records among them",
  { "a.csv": mixed, ...study('[steps.oil]; kind = "flow-curve"; files = "a.csv"; split_by = "sample"') },
  async (bench, page) => {
    await bench.click("One record");
    await bench.set("First line", "10");
    await bench.set("Last line", "20");
    await bench.click("Strike out", page.locator(WHOLE));
    await bench.sameRecord("oil");
    assert.deepEqual(
      bench.run().steps.oil.records.map((own) => own.used.rows),
      [25, 31],
    );
  },
);

onBench(
  "a drag across points chooses their lines, and the fit is never read off as a line",
  FLOWS,
  async (bench, page) => {
    await bench.click("One record");
    await bench.drag(await bench.spot(OWN, 0.8), await bench.spot(OWN, 2.6));
    await bench.click("Strike out", page.locator(OWN));
    assert.deepEqual(lines(await bench.sameRecord("oil")), [...span(2, 13), ...span(17, 32)]);
    assert.equal(await page.getByRole("button", { name: "Use for all records" }).count(), 0);
    await bench.set("Model", "newtonian");
    const spot = await bench.spot(OWN, 100, value(await bench.sameRecord("oil"), "viscosity"));
    await page.mouse.move(spot.x, spot.y);
    const [, line, shown] = (await page.locator(`${OWN} output`).innerText()).match(
      /^Line (\d+) .*Viscosity ([\d.]+) Pa s/,
    );
    assert.ok(Math.abs(shown / FLOWS["a.csv"].split("\n")[line - 1].split(",")[1] - 1) < 1e-4);
  },
);

onBench(
  "the record stays the same from tab to tab, and leaving it out leads to all records",
  FLOWS,
  async (bench, page) => {
    await bench.click("One record");
    for (const name of ["Next →", "Results", "One record"]) await bench.click(name);
    assert.equal((await bench.sameRecord("oil")).name, "b");
    await page.getByLabel("Leave out b", { exact: true }).click();
    await bench.set("Reason to leave out b", "dried");
    await bench.click("Leave it out");
    assert.deepEqual(await page.locator(".panel b").allInnerTexts(), ["a"]);
  },
);

/** The load comes on 5 s into a clock that starts at 100 s. `row` gives the other cells from the time since then. */
const late = (headings, row) =>
  [`time [s],${headings}`, ...span(0, 449).map((step) => `${100 + step / 10},${row((step - 49) / 10)}`)].join("\n");

for (const [kind, file] of Object.entries({
  relaxation: late("strain [%],stress [Pa]", (time) => (time > 0 ? [5, 50 + 50 * Math.exp(-time / 4)] : [0, 0])),
  creep: late("stress [Pa],strain [%]", (time) => (time > 0 ? [50, 5 * (1 - Math.exp(-time / 4))] : [0, 0])),
  "time-sweep": late("G' [Pa],G'' [Pa]", (time) => [1 + 100 / (1 + Math.exp(5 - time / 3)), 10 + time / 10]),
})) {
  const files = { "a.csv": file, ...study(`[steps.a]; kind = "${kind}"; files = "a.csv"`) };
  onBench(`a typed range of ${kind} takes the rows between those times on its axis`, files, async (bench, page) => {
    await bench.click("One record");
    const { x, line } = (await bench.picture(OWN)).frames[0].traces.find((own) => own.line);
    const { factor } = (await bench.picture(OWN)).frames[0].x.shown;
    const at = (wanted) => x[0] + (wanted - line[0]) / 10;
    await page.getByLabel("Time from").fill(String((at(61) - 0.05) / factor));
    await page.getByLabel("Time to").fill(String((at(251) + 0.05) / factor));
    await bench.click("Use only this");
    assert.deepEqual(lines(await bench.sameRecord("a")), span(61, 251));
  });
}

onBench("what was typed for a record that has gone is not kept for the next", FLOWS, async (bench, page) => {
  await bench.click("One record");
  await bench.click("Next →");
  await page.getByLabel("Line", { exact: true }).fill("7");
  fs.rmSync(`${bench.folder}/b.csv`);
  await page.getByText("b is no longer among the records").waitFor();
  assert.equal(await page.getByLabel("Line", { exact: true }).inputValue(), "");
});

// Only some file systems tell the first two apart.
const TWINS = ["Gel.csv", "gel.csv", "g [1].csv", "day/g [1].csv", "g 1.csv"];
onBench(
  "a file that is left out takes none of a like name with it",
  {
    ...Object.fromEntries(TWINS.map((name, index) => [name, flowCurve(1 + index / 10)])),
    ...study('[steps]; oil = { kind = "flow-curve", files = ["*.csv", "day/*.csv"] }'),
  },
  async (bench, page) => {
    const paths = () => bench.run().steps.oil.records.map((own) => own.used.file);
    const all = paths();
    for (const path of ["Gel.csv", "g [1].csv"]) {
      await page.goto(`${bench.address}#view=record&step=oil&file=${encodeURIComponent(path)}`);
      await bench.settled();
      await bench.click("Leave out");
      await page.getByPlaceholder("your reason").fill("torn");
      await bench.click("Leave it out");
    }
    assert.deepEqual(
      paths(),
      all.filter((own) => !["Gel.csv", "g [1].csv"].includes(own)),
    );
    assert.equal(paths().length, all.length - 2);
  },
);
