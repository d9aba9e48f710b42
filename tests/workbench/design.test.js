import assert from "node:assert/strict";
import { onBench, ramp, study, value } from "./each.js";

const FILES = Object.fromEntries(
  [1, 1.1, 0.9, 2, 2.2, 1.8].map((modulus, index) => [`s${index + 1}.csv`, ramp(1e3 * modulus)]),
);
const STEP = study('[steps.gel]; kind = "indentation"; files = "s*.csv"; probe = "sphere"; radius = "1 mm"');

async function paste(bench, label, text) {
  await bench.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await (label ? bench.page.getByLabel(label, { exact: true }) : bench.page.locator("h2")).click();
  await bench.page.keyboard.press("Control+V");
  await bench.settled();
}

onBench("labels are typed and pasted, and the groups put in order", { ...FILES, ...STEP }, async (bench, page) => {
  await bench.click("Design");
  await bench.set("New label", "diet");
  await bench.click("Add a label");
  await page.getByLabel("diet of s1.csv").click();
  // Each cell is saved as it is left, while the next is being typed.
  await page.keyboard.type("lean\nlean\nlean\n", { delay: 15 });
  await bench.settled();
  await paste(bench, "diet of s4.csv", "rich\r\nrich\r\nrich\r\n");
  await paste(bench, "diet of s6.csv", "x\ny\n");
  assert.match(await page.locator("#notice").innerText(), /nothing was pasted/);
  await bench.set("Which label makes the groups?", "diet");
  await bench.click("Move rich up");
  await bench.set("Which group is the control?", "lean");
  await bench.set("Name of the label diet", "food");
  const step = await bench.sameResults("gel");
  assert.deepEqual(
    step.groups.map((own) => [own.name, own.specimens]),
    [
      ["rich", 3],
      ["lean", 3],
    ],
  );
  assert.ok(Math.abs(value(step.contrasts[0], "youngs_modulus_ratio") - 2) < 0.02);
  assert.match(bench.study, /group_by = "food"/);
});

onBench(
  "a spreadsheet with a column of files is matched by name, with its dimensions",
  { ...FILES, ...STEP },
  async (bench, page) => {
    await bench.click("Design");
    await paste(bench, "", "File\tfrog\tRadius [mm]\ns9\tA\t4\n");
    assert.match(await page.locator("#notice").innerText(), /No row is named s9/);
    const rows = [6, 5, 4, 3, 2, 1].map(
      (number) => `S${number}\t${"AABBCC"[number - 1]}\t${number === 1 ? "4,0" : ""}\n`,
    );
    await paste(bench, "", `File\tfrog\tRadius [mm]\n${rows.join("")}`);
    await bench.set("Which label names the specimen?", "frog");
    await bench.set("Unit of Radius", "µm");
    await bench.set("radius of s4.csv", "4000");
    const { records } = await bench.sameResults("gel");
    // A modulus goes as the inverse root of the radius.
    assert.deepEqual(
      records.map((own) => Math.round(value(own, "youngs_modulus") / 100)),
      [5, 11, 9, 10, 22, 18],
    );
    assert.deepEqual(records.map((own) => own.specimen).join(""), "AABBCC");
  },
);

const NAMESAKES = { "s1.csv": ramp(1e3), "old/s1.csv": ramp(2e3), "frogs.csv": "file,frog\n./s1.csv,A\nold/s1,B\n" };

onBench(
  "a row means its own file alone, and stands beside a table of specimens",
  {
    ...NAMESAKES,
    ...study(
      '[steps.gel]; kind = "indentation"; files = "**/s1.csv"; probe = "sphere"; radius = "1 mm"; specimens = "frogs.csv"',
    ),
  },
  async (bench) => {
    await bench.click("Design");
    await bench.set("radius of s1.csv", "4 mm");
    const { records } = await bench.sameResults("gel");
    assert.deepEqual(
      records.map((own) => [own.labels.frog, Math.round(value(own, "youngs_modulus") / 100)]),
      [
        ["B", 20],
        ["A", 5],
      ],
    );
  },
);

onBench("a bare number is turned down, and a faulty cell keeps its row", { ...FILES, ...STEP }, async (bench, page) => {
  await bench.click("Design");
  const before = bench.study;
  await bench.set("Unit of Radius", "");
  await bench.set("radius of s2.csv", "4");
  assert.match(await page.locator("#notice").innerText(), /needs a unit/);
  assert.equal(bench.study, before);
  await bench.set("radius of s2.csv", "4 kg");
  assert.deepEqual(await page.locator(".grid tbody th").allInnerTexts(), Object.keys(FILES));
  await bench.set("radius of s2.csv", "4 mm");
  assert.equal(Math.round(value((await bench.sameResults("gel")).records[1], "youngs_modulus") / 50), 11);
});

const SWIMS = { "a.txt": { from: "data/swimming/sequence-1.txt" }, "b.txt": { from: "data/swimming/sequence-2.txt" } };

onBench(
  "a second analysis of the same files takes over each one's scale, and asks for its points",
  {
    ...SWIMS,
    ...study(
      '[steps.swim]; kind = "track"; files = "*.txt"; point = "vent"; scale = "1 cm"; specimens = [{ file = "b.txt", scale = "2 cm" }]',
    ),
  },
  async (bench) => {
    await bench.click("Files");
    await bench.set("Another analysis", "distance");
    await bench.click("Start");
    await bench.set("Points", "vent");
    await bench.set("Points 2", "snout");
    await bench.click("Apply to all");
    const [a, b] = (await bench.sameResults("distance")).records.map((own) => value(own, "mean_distance"));
    assert.ok(Math.abs(b / a - 2) < 0.1, `${a} and ${b}`);
  },
);

onBench("a paste lands in the cells that were meant, or says why not", { ...FILES, ...STEP }, async (bench, page) => {
  await bench.click("Design");
  await paste(bench, "", "file\tdiet\tRadius mm\ns1\tlean\t2\ns2\tlean\t2\n");
  await paste(bench, "", "My gels\n\nfile;Diet\ns2;rich\n");
  await paste(bench, "", "file\tdiet\ns3\tlean\ns3\trich\n");
  assert.match(await page.locator("#notice").innerText(), /two rows that differ/);
  await page.getByLabel("diet of s4.csv").pressSequentially("typed");
  await paste(bench, "diet of s4.csv", "a\nb\n");
  await paste(bench, "diet of s5.csv", "\nc\n");
  await page.locator("h2").click();
  await bench.settled();
  const { records } = bench.run().steps.gel;
  assert.deepEqual(
    records.map((own) => own.labels.diet),
    ["lean", "rich", undefined, "a", "b", "c"],
  );
  assert.doesNotMatch(bench.study, /Diet|Radius/);
  await paste(bench, "", "file\tTip size [mm]\ns3\t4\n");
  assert.match(await page.locator("#content").innerText(), /Tip size \[mm\].* label/);
});
