import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { GELS, onBench, ramp, study, value } from "./each.js";

onBench("a refusal asks for what it lacks", { "a.csv": ramp(1e3) }, async (bench) => {
  await bench.click(/^Indentation/);
  await bench.set("Probe", "sphere", bench.group("Refusal"));
  await bench.set("Radius", "1 mm", bench.group("Refusal"));
  await bench.click("Apply");
  assert.ok(Math.abs(value(await bench.sameRecord("indentation"), "youngs_modulus") / 1e3 - 1) < 0.01);
});

const KEPT = study('[steps.oil]; kind = "flow-curve"; files = "a.csv"; artefacts = "keep"');

onBench(
  "one click applies a warning's remedy, and the warning goes",
  { "a.csv": { from: "tests/cases/defaults/start-up-stays-in.csv" }, ...KEPT },
  async (bench, page) => {
    const remedies = page.getByRole("group", { name: "Warning" }).filter({ hasText: "Remedy" });
    const [finding] = (await remedies.first().innerText()).split(/\d/);
    await bench.click("Apply", remedies.first());
    assert.equal(await page.getByRole("group", { name: "Warning" }).filter({ hasText: finding }).count(), 0);
    assert.match(bench.study, /range = { shear_rate = /);
    await bench.sameResults("oil");
  },
);

const TESTS =
  study(`[steps.sweeps]; kind = "frequency-sweep"; files = "*.txt"; labels = "{treatment}_{gel}_*"; specimen_by = "gel"; group_by = "treatment"
[steps.held]; kind = "relaxation"; files = "control_gel1_repeat1.txt"`);

onBench("a fit feeds a forward model, which is laid over a measurement", { ...GELS, ...TESTS }, async (bench, page) => {
  await bench.set("Forward model", "response material");
  await bench.set("Fit to predict from", "sweeps[control_gel1_repeat1]");
  await bench.set("Measurement to lay it over", "held");
  await bench.click("Predict");
  assert.match(await page.locator(".answer").innerText(), /^The prediction is [\d.]+ times the measurement/);
  // Both tests were simulated from one law.
  assert.ok(Math.abs(value(await bench.sameResults("response"), "median_ratio") - 1) < 0.05);
});

onBench(
  "a figure gets its axes, units and labels, and is saved with the report and the tables",
  { ...GELS, ...TESTS },
  async (bench, page) => {
    await bench.click("Figures and tables");
    await bench.set("What to draw of sweeps", "y firmness");
    await bench.click("Add a figure of sweeps");
    for (const [label, text] of [
      ["Y unit", "kPa s^α"],
      ["Y label", "Stiffness <b>"],
      ["Y from", "0"],
      ["Y to", "2"],
      ["Width", "60"],
    ])
      await bench.set(label, text);
    assert.match(bench.study, /y_range = \["0 kPa s\^α", "2 kPa s\^α"\]\nwidth = "60 mm"/);
    await bench.set("Y to", "2 kg");
    await bench.click("Save the report");
    assert.match(await page.locator("#notice").innerText(), /It lacks a figure/);
    await bench.click("Undo");
    assert.match(await page.locator("#figure-1 svg").textContent(), /Stiffness <b> \(kPa sᵅ\)/);
    await bench.click("Add a table");
    await page.getByRole("checkbox", { name: "Firmness sweeps" }).check();
    await bench.click("Add the table");
    const shown = await page
      .locator("#figure-1 svg, #table-1 table")
      .evaluateAll((all) => all.map((own) => own.textContent));
    await bench.click("Save the report");
    const [report] = await Promise.all([page.waitForEvent("popup"), bench.click("Open the report")]);
    assert.deepEqual(
      await report
        .locator("#figure-figure-1 svg, .paper-table table")
        .evaluateAll((all) => all.map((own) => own.textContent)),
      shown,
    );
    bench.run();
    for (const name of [
      "report.html",
      "results.json",
      "figures/figure-1.pdf",
      "figures/figure-1.png",
      "tables/table-1.csv",
      "tables.xlsx",
    ]) {
      const [saved, run] = ["reports/study", ".check"].map((folder) =>
        fs.readFileSync(path.join(bench.folder, folder, name)),
      );
      assert.ok(saved.equals(run), name);
    }
  },
);
