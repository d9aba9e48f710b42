// What the page must hold whatever is done on it.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { GELS, flowCurve, onBench, ramp, study, value } from "./each.js";

const TYPED = `# Oils of March\r\nformat = 1\r\n\r\n[steps.oil]   # the thick one\r\nfiles   = "a.csv"\r\nkind = "flow-curve"\r\n# Tried first:\r\nmodel = "carreau"  # from the paper\r\n`;
const OIL = { "a.csv": flowCurve(), "study.toml": TYPED };
const rewrite = (bench, text) => fs.writeFileSync(path.join(bench.folder, "study.toml"), text);

onBench("edits keep comments and order, and each can be undone and redone", OIL, async (bench, page) => {
  const data = fs.statSync(path.join(bench.folder, "a.csv"));
  await bench.click("One record");
  await bench.set("Model", "cross");
  assert.equal(bench.study, TYPED.replace("carreau", "cross"));
  await bench.set("Model", "");
  const bare = TYPED.replace('model = "carreau"  ', "");
  assert.equal(bench.study, bare);
  await bench.click("Study file");
  assert.equal(await page.locator("#study-text").inputValue(), bare.replaceAll("\r", ""));
  await bench.click("Undo");
  await page.keyboard.press("Control+Z");
  await bench.settled();
  assert.equal(bench.study, TYPED);
  await page.keyboard.press("Control+Shift+Z");
  await bench.settled();
  assert.equal((await bench.sameRecord("oil")).model, "cross");
  assert.equal(fs.statSync(path.join(bench.folder, "a.csv")).mtimeMs, data.mtimeMs);
  assert.deepEqual(fs.readdirSync(bench.folder).sort(), [".check", "a.csv", "study.toml"]);
});

onBench("a change outside is taken up, and not written over", OIL, async (bench, page) => {
  await bench.click("One record");
  await bench.click("Study file");
  await page.locator("#study-text").pressSequentially("# mine\n");
  const outside = TYPED.replace("carreau", "power-law");
  rewrite(bench, outside);
  await page.getByLabel("Model").locator("[selected]", { hasText: "power-law" }).waitFor({ state: "attached" });
  await bench.click("Save the text");
  assert.match(await page.locator("#notice").innerText(), /changed outside/);
  assert.match(await page.locator("#study-text").inputValue(), /# mine/);
  assert.ok(bench.study === outside && (await page.getByRole("button", { name: "Undo" }).isDisabled()));

  fs.writeFileSync(path.join(bench.folder, "a.csv"), flowCurve(3));
  rewrite(bench, TYPED);
  await page
    .locator("data", { hasText: /^(29|30)\./ })
    .first()
    .waitFor();
  await bench.settled();
  await bench.sameRecord("oil");
});

onBench("a second tab follows the first, and cannot write over it", OIL, async (bench, page) => {
  await bench.click("One record");
  const other = await page.context().newPage();
  // It does not hear of the change before it makes its own.
  await other.route("**/status", () => {});
  await other.goto(page.url());
  await other.getByLabel("Model").waitFor();
  await bench.set("Model", "cross");
  await other.getByLabel("Model").selectOption("newtonian");
  await other.locator("#notice", { hasText: "changed outside" }).waitFor();
  await other
    .getByLabel("Model")
    .locator("[selected]", { hasText: /^cross$/ })
    .waitFor({ state: "attached" });
  assert.equal(await other.getByLabel("Model").inputValue(), "cross");
  assert.equal(bench.study, TYPED.replace("carreau", "cross"));
});

onBench(
  "a study with a fault opens, shows it, and is mended on the page",
  { ...OIL, "study.toml": TYPED.replace('"carreau"', "carreau") },
  async (bench, page) => {
    assert.match(await bench.group("Fault in the study").innerText(), /not valid TOML[^]*study.toml, line 8/);
    await bench.click("Show its text");
    await page
      .locator("#study-text")
      .fill(`${TYPED}[steps.other]\nkind = "flow-curve"\nfiles = "a.csv"\nmodle = "cross"\n`);
    await bench.click("Save the text");
    await bench.click("other !");
    assert.match(await bench.group("Refusal").innerText(), /modle[^]*Did you mean model/);
    assert.equal(await page.locator("table").count(), 0);
    await bench.click("Save the report");
    assert.match(await page.locator("#notice").innerText(), /nothing was saved/);
    await bench.click("Settings");
    await bench.click("Remove other from the study");
    await bench.sameResults("oil");
  },
);

onBench("a closed server is said so", OIL, async (bench, page) => {
  assert.equal(await page.getByRole("alert").count(), 0);
  bench.server.kill();
  await once(bench.server, "exit");
  await page.getByRole("alert").filter({ hasText: "no longer running" }).waitFor();
});

onBench("an answer that comes late does not replace a newer one", OIL, async (bench, page) => {
  await bench.click("One record");
  const held = [];
  await page.route("**/view", async (route) => {
    const response = await route.fetch();
    if (held.length > 0) return route.fulfill({ response });
    held.push(() => route.fulfill({ response }));
  });
  await page.getByLabel("Model").selectOption("newtonian");
  while (held.length === 0) await page.waitForTimeout(10);
  await bench.set("Model", "cross");
  await page.route("**/status", () => {});
  await Promise.all([page.waitForResponse("**/view"), held[0]()]);
  await bench.settled();
  assert.equal((await bench.sameRecord("oil")).model, "cross");
});

/** Minutes of work. */
const LONG = `[steps.pad]; kind = "pad"; epsilon = "0.1 ± 0.01"; initial_fraction = 0.6; relaxed_fraction = 0.4; duration = 1; sweep.speed = { from = 1, to = 2, count = 900 }`;

onBench(
  "long work shows its progress, blocks nothing, and can be cancelled",
  { ...OIL, ...GELS },
  async (bench, page) => {
    rewrite(bench, study(`[steps.oil]; kind = "flow-curve"; files = "a.csv"; ${LONG}`)["study.toml"]);
    await page.locator("#work", { hasText: "pad: predicting" }).waitFor();
    await page.getByRole("link", { name: "Files" }).click();
    await page.getByText("16 files like").waitFor();
    await bench.click("Cancel");
    await page.getByText("The work was cancelled").waitFor();
    await page.getByRole("button", { name: "Go on with it" }).click();
    await page.locator("#work", { hasText: "pad: predicting" }).waitFor();
    // An edit stops it too.
    await page.getByRole("navigation").getByRole("link", { name: "pad" }).click();
    await page.getByRole("link", { name: "Settings" }).click();
    await bench.click("Remove pad from the study");
    await bench.sameResults("oil");
  },
);

const HOSTILE = ['<img src=x onerror="document.title=1">', "<script>document.title=1</script>".replace("/", "")];

onBench(
  "names stay text, every control has a label, and nothing runs off a laptop's screen",
  Object.fromEntries(
    HOSTILE.flatMap((name, group) =>
      [1, 2].map((own) => [
        `${name.replaceAll(" ", "\u00a0")}_${own}.csv`,
        ramp(1e3 * (own + group)).replace(/\n/, `,${name}\n`),
      ]),
    ),
  ),
  async (bench, page) => {
    await page.setViewportSize({ width: 1024, height: 700 });
    const audit = async () => {
      const faults = await page.evaluate(() => {
        const named = (own) =>
          own.getAttribute("aria-label") ||
          own.labels?.length ||
          (own.matches("button, a, summary") && own.textContent.trim());
        const unnamed = [
          ...document.querySelectorAll("input:not([type=hidden]), select, textarea, button, a, summary, [tabindex]"),
        ].filter((own) => !named(own));
        const active = [...document.querySelectorAll("body :is(img, script, iframe, [onerror])")];
        const { scrollWidth, clientWidth } = document.documentElement;
        return [...unnamed, ...active]
          .map((own) => own.outerHTML)
          .concat(scrollWidth > clientWidth ? ["it scrolls sideways"] : []);
      });
      assert.deepEqual(faults, [], page.url());
    };
    await audit();
    await page.getByRole("link", { name: "See how it is read" }).first().click();
    await bench.settled();
    await audit();
    await bench.click("Files");
    await bench.click(/^Indentation/);
    await audit();
    await bench.set("Probe", "sphere");
    await bench.set("Radius", "1 mm");
    await bench.click("Apply to all");
    await bench.click("Design");
    await bench.set("Which label makes the groups?", "name");
    for (const view of ["Design", "All records", "One record", "Settings", "Results"]) {
      await bench.click(view);
      await audit();
    }
    assert.match(await page.locator(".answer").innerText(), /<script>/);
    await bench.click("Figures and tables");
    await bench.click("Add a figure of indentation");
    await audit();
    assert.ok(value((await bench.sameResults("indentation")).contrasts[0], "youngs_modulus_ratio") > 0);
  },
);
