import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { CORPUS, GELS, flowCurve, onBench, value } from "./each.js";

onBench("a folder of exports becomes a contrast without an option's name", GELS, async (bench, page) => {
  assert.match(
    await page.getByRole("form").first().innerText(),
    /16 files like[^]*Frequency sweep[^]*Relaxation[^]*Amplitude sweep/,
  );
  assert.equal(fs.existsSync(path.join(bench.folder, "study.toml")), false);
  await bench.click(/^Frequency sweep/);
  await bench.click(/say which belong together/);
  await bench.set("Which label makes the groups?", "name");
  await bench.click("Apply", bench.group("Warning"));
  await bench.click(/the results/);
  assert.match(await page.locator(".answer").innerText(), /^Firmness in crosslinked minus that in control/);
  const step = await bench.sameResults("frequency-sweep");
  // The data's own ratio is 1.8, with gels that are 12 % apart.
  assert.ok(Math.abs(value(step.contrasts[0], "firmness_ratio") / 1.8 - 1) < 0.17);
  assert.deepEqual(
    step.groups.map((group) => group.specimens),
    [4, 4],
  );

  await bench.click("Files");
  await bench.click(/^Amplitude sweep/);
  assert.equal((await bench.sameResults("amplitude-sweep")).contrasts.length, 1);
});

onBench(
  "dropped files join the folder, and replace none",
  { "a.csv": flowCurve(1), "b.csv": flowCurve(2) },
  async (bench, page) => {
    await bench.click(/^Flow curve/);
    const drop = async (files) => {
      const dataTransfer = await page.evaluateHandle((files) => {
        const all = new DataTransfer();
        Object.entries(files).forEach(([name, text]) => all.items.add(new File([text], name)));
        return all;
      }, files);
      await page.dispatchEvent("main", "drop", { dataTransfer });
      await bench.settled();
    };
    await drop({ "c é#1.csv": flowCurve(3), "a.csv": flowCurve(9) });
    assert.match(await page.locator("#notice").innerText(), /another file of this name[^]*Added 1 of 2/);
    assert.equal(fs.readFileSync(path.join(bench.folder, "a.csv"), "utf8"), flowCurve(1));
    await page
      .getByLabel("choose some")
      .setInputFiles({ name: "d.txt", mimeType: "text/plain", buffer: Buffer.from(flowCurve(4)) });
    await bench.settled();
    await bench.click("Add the ticked files to flow-curve");
    const { records } = await bench.sameResults("flow-curve");
    assert.deepEqual(
      records.map((own) => Math.round(value(own, "zero_shear_viscosity"))),
      [10, 20, 30, 40],
    );
  },
);

const unnamed = (factor) => flowCurve(1000 * factor).replace(/^.*\n/, "rig 7;;\nA,B\n");

onBench(
  "a column's role and unit are set once for all files of a layout",
  { "a.csv": unnamed(1), "b.csv": unnamed(2), "c.csv": flowCurve(3) },
  async (bench, page) => {
    await bench.click("See how it is read", page.getByRole("form", { name: "a.csv" }));
    await bench.set("What A holds", "shear_rate");
    await bench.set("Unit of A", "1/s");
    await bench.set("What B holds", "viscosity");
    await bench.set("Unit of B", "mPa s");
    assert.match(
      bench.study,
      /\[\[layouts]]\nfiles = \["a.csv", "b.csv"]\ncolumns = { shear_rate = "A \[1\/s]", viscosity = "B \[mPa s]" }\n/,
    );
    await bench.click("Files");
    await bench.click(/^Flow curve 3 files/);
    const { records } = await bench.sameResults("flow-curve");
    assert.deepEqual(
      records.map((own) => Math.round(value(own, "zero_shear_viscosity"))),
      [10, 20, 30],
    );
  },
);

const misleading = flowCurve().replace(/^.*\n/, "shear rate,viscosity\n1/s,Pa s\n0.001,77\nafter,calibration\n");

onBench(
  "a click on a line says where the names, the units and the numbers are",
  { "a.csv": misleading },
  async (bench, page) => {
    await bench.click(/^(See how it is read|Look at it, and say how to read it)$/);
    if (!(await page.getByLabel("Line 1 has the names").isVisible())) await bench.click("As it is saved");
    for (const label of ["Line 1 has the names", "Line 2 has the units", "Line 5 has the first numbers"])
      await bench.click(label);
    assert.match(bench.study, /header_row = 1\nunit_row = 2\nfirst_row = 5\n/);
    await bench.click("Start: Flow curve");
    assert.deepEqual((await bench.sameRecord("flow-curve")).used.lines, [[5, 35]]);
  },
);

onBench(
  "one block of a sheet is chosen by its tick",
  { "a.xlsx": { from: "tests/cases/reading/blocks-in-a-sheet.xlsx" } },
  async (bench, page) => {
    await bench.click("See how it is read");
    const boxes = page.getByRole("checkbox");
    assert.ok((await boxes.count()) > 1);
    await boxes.nth(1).check();
    await bench.settled();
    await page
      .getByRole("button", { name: /^Start/ })
      .first()
      .click();
    await bench.settled();
    const [name] = bench.study.match(/(?<=\[steps\.).*(?=])/);
    const record = await bench.sameRecord(name);
    assert.equal(bench.run().steps[name].records.length, 1);
    assert.ok(bench.study.includes(`table = "${record.used.tables[0]}"`), bench.study);
  },
);

onBench("an empty folder offers the bundled studies", {}, async (bench, page) => {
  assert.equal(await page.locator(".offer").count(), 4);
  await bench.click(/^Gels/);
  await bench.sameResults("sweeps");
  assert.match(await page.locator(".answer").innerText(), /simulated/);
});

onBench(
  "a unit for one sheet's column does not shut out the other sheet",
  { "a.xlsx": { from: `${CORPUS}/rheometer/cement-ladder.xlsx` } },
  async (bench, page) => {
    await bench.click(/^Flow curve/);
    for (const [label, unit] of [
      ["Unit of shear rate", "1/s"],
      ["Unit of stress", "Pa"],
    ].flatMap((own) => [own, own])) {
      const refusal = page
        .getByRole("group", { name: "Refusal" })
        .filter({ has: page.getByLabel(label) })
        .first();
      await bench.set(label, unit, refusal);
      await bench.click("Apply", refusal);
    }
    const { records } = await bench.sameResults("flow-curve");
    assert.deepEqual(
      records.map((own) => [own.name, own.error]),
      [
        ["Raw data", undefined],
        ["Flow data", undefined],
      ],
    );
  },
);
