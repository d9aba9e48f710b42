// Every kind is started on the page, given its options in the forms of its settings, and run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { lines, onBench } from "./each.js";
import { ANURA } from "./support.js";

const [CASES, GEL, SWIM] = ["tests/cases", "data/gels/control_gel1_repeat1.txt", "data/swimming/sequence-1.txt"];
const FILM = { Fluid: "70 Pa s", Radius: "5.5 mm" };
const SWIMMER = { Mass: "0.6 g", Area: "5 cm2" };
const PAD = { "Initial fraction": "0.85", "Relaxed fraction": "0.7" };

/** By kind, its file and its options by their labels. A list fills one field after another, and an object adds entries. */
const KINDS = {
  track: ["data/tongue/tongue-tip.txt", { Scale: "1 cm" }],
  angle: [SWIM, { Points: ["vent", "knee", "ankle"] }],
  distance: [`${CASES}/events/gape.csv`, { Points: ["upper", "lower"] }],
  jump: [`${CASES}/events/hop.csv`, { Gravity: "+y", "Frame rate": "1000 Hz", Scale: "4 px/mm" }],
  sinusoid: ["data/tongue/tongue-tip.txt", { Scale: "1 cm" }],
  drag: ["data/swimming/drop-1.txt", { ...SWIMMER, Scale: "1 cm", "Net weight": "0.1 mN" }],
  "flow-curve": ["data/tongue/saliva-1.txt", {}],
  "frequency-sweep": [GEL, { Model: "best" }],
  "amplitude-sweep": [GEL, { Tolerance: "10 %" }],
  "time-sweep": [`${CASES}/master-curves/cure.csv`, {}],
  creep: [`${CASES}/gum-creep.csv`, { Model: "burgers" }],
  relaxation: [GEL, {}],
  "master-curve": [`${CASES}/master-curves/melt.csv`, {}],
  indentation: ["data/tongue/indent-a1.csv", { Probe: "flat", Radius: "1 mm" }],
  "stress-strain": [`${CASES}/large-strain/strips/strip1.csv`, { Length: "30 mm", Width: "6 mm", Thickness: "1.5 mm" }],
  oscillation: ["data/tongue/oscillation.csv", { Radius: "1 mm", "Moving mass": "0.8 g" }],
  "pull-off": ["data/tongue/pull-200um-s.csv", { Radius: "5.5 mm" }],
  "power-law": ["data/swimming/areas.csv", { At: "20 mm" }],
  "slip-times": ["data/toe-pad/slip-times.csv", { Control: "control" }],
  curve: ["data/swimming/areas.csv", { Formula: "a*x^b", Start: { a: "1", b: "2" } }],
  series: ["data/tongue/contact-radius.csv", { Columns: { displacement: "Stretch", contact_radius: "Radius" } }],
  trials: [`${CASES}/mixed-models/jumps.csv`, { "Specimen by": "frog", "Group by": "condition" }],
  "mixed-model": [`${CASES}/mixed-models/jumps.csv`, { Formula: "speed ~ condition + (1 | frog)" }],
  response: [
    null,
    {
      Material: '{ model = "power-law", firmness = "45 Pa s^α", exponent = 0.2 }',
      Test: "creep",
      From: "1 s",
      To: "100 s",
    },
  ],
  trajectory: [null, { ...SWIMMER, "Drag coefficient": "0.2", "Initial speed": "0.2 m/s", Duration: "0.3 s" }],
  thrust: [SWIM, { ...SWIMMER, "Drag coefficient": "0.2", Point: "vent", Scale: "1 cm", Stroke: "0.02 s..0.08 s" }],
  stefan: [null, { ...FILM, Gap: "0.5 mm", Speed: "0.02 mm/s", Travel: "1.5 mm" }],
  peel: [null, { ...FILM, "Young's modulus": "1.5 kPa", Thickness: "3.5 mm", Film: "0.5 mm", Speed: "2 mm/s" }],
  strike: [
    null,
    {
      "Prey mass": "0.5 g",
      Stiffness: "22 N/m",
      Damping: "0.23 N s/m",
      Amplitude: "21 mm",
      "Angular frequency": "75 rad/s",
    },
  ],
  impact: [null, { "Prey radius": "4 mm", Force: "20 mN", Sweep: { youngs_modulus: "1.5 kPa; 15 kPa" } }],
  "spring-plate": [
    null,
    {
      Viscosity: "60 Pa s",
      Volume: "5 mL",
      Stiffness: "45 N/mm",
      "Relaxed gap": "1.3 mm",
      Gap: "0.8 mm",
      Friction: "0.5",
      Load: "0.3 N",
    },
  ],
  pad: [null, { ...PAD, Epsilon: "0.1", Speed: "1", Duration: "1" }],
  "pad-slip": [
    null,
    {
      ...PAD,
      Mass: "2 g",
      Toes: "18",
      Radius: "1.3 mm",
      "Relaxed height": "10 um",
      Roughness: "1 um",
      Viscosity: "1 mPa s",
      Modulus: "500 kPa",
      Permeability: "2.5e-15 m2",
      Friction: "1",
      Slope: "60 deg",
    },
  ],
};

test("the list has every kind", () => {
  const reference = execFileSync(ANURA, ["reference"], { encoding: "utf8" });
  assert.deepEqual(Object.keys(KINDS), reference.match(/(?<=^## )[a-z-]+$/gm));
});

async function give(bench, label, given) {
  const option = bench.page
    .locator("[id^=option-]")
    .filter({ has: bench.page.getByText(label, { exact: true }) })
    .first();
  if (!(await option.isVisible())) await option.locator("..").locator("summary").click();
  if (typeof given === "string") return bench.set(label, given, option);
  for (const [key, text] of Object.entries(given)) {
    if (Array.isArray(given)) {
      await bench.set(key === "0" ? label : `${label} ${Number(key) + 1}`, text, option);
    } else {
      await bench.set(`${label}: name to add`, key, option);
      await bench.set(`${label}: value to add`, text, option);
      await bench.click(`Add to ${label}`, option);
    }
  }
}

/** Whatever the kind has made of its file's channel, a dragged range must end at the row under the pointer. */
async function cutShort(bench, kind) {
  const traces = (await bench.picture("#own-figure")).frames[0].traces.filter((own) => own.line);
  const [longest] = traces.sort((a, b) => b.line.length - a.line.length);
  const points = longest.x
    .map((x, index) => ({ x, line: longest.line[index] }))
    .filter((own) => own.x !== null && own.line)
    .sort((a, b) => a.x - b.x);
  const [place, margin] = [Math.floor(0.8 * points.length), Math.ceil(0.02 * points.length)];
  await bench.drag(
    bench.page.locator(".handle.range").nth(await rightmost(bench)),
    await bench.spot("#own-figure", points[place].x),
  );
  const used = lines(await bench.sameRecord(kind));
  assert.ok(used.includes(points[place - margin].line), `${points[place - margin].line} of ${used}`);
  assert.ok(
    points.slice(place + margin).every((own) => !used.includes(own.line)),
    bench.study,
  );
}

const rightmost = (bench) =>
  bench.page.locator(".handle.range").evaluateAll(([first, second]) => Number(second.offsetLeft > first.offsetLeft));

for (const [kind, [from, options]] of Object.entries(KINDS)) {
  onBench(`${kind} is set up and run`, from ? { [from.split("/").at(-1)]: { from } } : {}, async (bench, page) => {
    await bench.set(from ? "Another analysis" : "A model, or an analysis of another's results", kind);
    await bench.click(from ? "Start" : "Add");
    await bench.click("Settings");
    for (const [label, given] of Object.entries(options)) await give(bench, label, given);
    const step = await bench.sameResults(kind);
    assert.deepEqual([step.error, ...step.records.map((own) => own.error)].filter(Boolean), []);
    for (const view of await page.locator(".tabs a").allInnerTexts()) {
      await bench.click(view);
      assert.equal(
        await page
          .locator("#notice, .trouble.refused:not(#closed)")
          .allInnerTexts()
          .then((all) => all.join("")),
        "",
      );
    }
    await bench.click("One record");
    if (await page.getByTitle("End of the range").count()) await cutShort(bench, kind);
  });
}
