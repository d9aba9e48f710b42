// A scratch folder with `anura open` on it and its page in Chromium, and the gestures that a user makes there.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { placeOf } from "../../src/workbench/script/picture.js";

/** @import { Browser, Locator, Page } from "playwright-core" */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const ANURA = process.env.ANURA ?? path.join(ROOT, "target/release/anura");

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-background-networking"] });
}

/**
 * A new folder with these files. Text is a file's content, and `{from}` a file or a folder of the project to copy.
 * @param {Record<string, string | {from: string}>} files
 */
export function folderOf(files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "anura-"));
  for (const [name, content] of Object.entries(files)) {
    const target = path.join(folder, name);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    if (typeof content === "string") fs.writeFileSync(target, content);
    else fs.cpSync(path.join(ROOT, content.from), target, { recursive: true, dereference: true });
  }
  return folder;
}

export class Bench {
  /** What the page has logged as errors, and the addresses outside it that it has asked for. @type {string[]} */
  faults = [];

  /**
   * @param {string} folder
   * @param {import("node:child_process").ChildProcess} server
   * @param {string} address
   * @param {Page} page
   */
  constructor(folder, server, address, page) {
    this.folder = folder;
    this.server = server;
    this.address = address;
    this.page = page;
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on(
      "console",
      (message) => /Content.Security.Policy/i.test(message.text()) && this.faults.push(message.text()),
    );
    page.on("request", (request) => request.url().startsWith(address) || this.faults.push(request.url()));
  }

  /**
   * @param {Browser} browser
   * @param {string} folder
   */
  static async open(browser, folder) {
    const server = spawn(ANURA, ["open", "--no-browser", "--quiet"], {
      cwd: folder,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [address] = await once(createInterface({ input: server.stdout }), "line");
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const bench = new Bench(folder, server, address, await context.newPage());
    await bench.page.goto(address);
    await bench.settled();
    return bench;
  }

  async close() {
    await this.page.context().close();
    this.server.kill();
    fs.rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.faults, []);
  }

  /** Waits until the page shows the results of the study as it stands. */
  async settled() {
    // A new address is heard of only after the click has returned.
    await this.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    await this.page.locator('body[aria-busy="false"]').waitFor({ state: "attached" });
  }

  get study() {
    return fs.readFileSync(path.join(this.folder, "study.toml"), "utf8");
  }

  /** @param {string | RegExp} name @param {Page | Locator} within */
  async click(name, within = this.page) {
    const [button, link] = /** @type {const} */ (["button", "link"]).map((role) =>
      within.getByRole(role, { name, exact: true }),
    );
    await button
      .or(link)
      .or(within.locator("summary").getByText(name, { exact: true }))
      .first()
      .click();
    await this.settled();
  }

  /**
   * Types or chooses, and leaves the field.
   * @param {string} label @param {string} text @param {Page | Locator} within
   */
  async set(label, text, within = this.page) {
    const field = within.getByLabel(label, { exact: true }).and(this.page.locator("input, select, textarea")).first();
    if (await field.evaluate((own) => own instanceof HTMLSelectElement)) await field.selectOption(text);
    else await field.fill(text).then(() => field.blur());
    await this.settled();
  }

  /** @param {string} name */
  group(name) {
    return this.page.getByRole("group", { name }).first();
  }

  /** @param {string} within A selector. */
  async picture(within) {
    return JSON.parse((await this.page.locator(`${within} .plot`).getAttribute("data-picture")) ?? "");
  }

  /**
   * Where on the screen a figure has these values in SI. Without `y` it is the middle of the frame.
   * @param {string} within @param {number} x @param {number} [y]
   */
  async spot(within, x, y, frameNumber = 0) {
    const [plot, picture] = [this.page.locator(`${within} .plot`), await this.picture(within)];
    await plot.scrollIntoViewIfNeeded();
    const [box, frame] = [await plot.boundingBox(), picture.frames[frameNumber]];
    assert.ok(box);
    const down = y === undefined ? (frame.top + frame.bottom) / 2 : placeOf(frame, "y", y);
    return {
      x: box.x + (placeOf(frame, "x", x) / picture.width) * box.width,
      y: box.y + (down / picture.height) * box.height,
    };
  }

  /**
   * The same for the point of this line of the file, or the nearest that is drawn.
   * @param {string} within @param {number} line
   */
  async spotOfLine(within, line) {
    /** @type {import("../../src/workbench/script/picture.js").Trace[]} */
    const traces = (await this.picture(within)).frames[0].traces;
    const points = traces.flatMap((trace) =>
      (trace.line ?? []).map((own, index) => [Math.abs(Number(own) - line), trace.x[index], trace.y[index]]),
    );
    const [, x, y] = points.filter((own) => !own.includes(null)).sort((a, b) => Number(a[0]) - Number(b[0]))[0];
    return this.spot(within, Number(x), Number(y));
  }

  /**
   * With the button still down, unless it is to be let go.
   * @param {{x: number, y: number} | Locator} from @param {{x: number, y: number}} to
   */
  async drag(from, to, letsGo = true) {
    const box = "boundingBox" in from ? await from.boundingBox() : { ...from, width: 0, height: 0 };
    assert.ok(box);
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 4 });
    if (letsGo) await this.page.mouse.up().then(() => this.settled());
  }

  /** The results of `anura run` on the saved study, which writes into a folder of its own. */
  run() {
    const out = path.join(this.folder, ".check");
    const { stdout, stderr } = spawnSync(ANURA, ["run", "study.toml", "--json", "--quiet", "--out", out], {
      cwd: this.folder,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    assert.ok(stdout, stderr);
    return { steps: JSON.parse(stdout).steps, report: fs.readFileSync(path.join(out, "report.html"), "utf8") };
  }

  /**
   * Holds the record that the page shows to `anura run`, digit for digit. Returns it as that gives it.
   * @param {string} step
   */
  async sameRecord(step) {
    const name = await this.page.locator(".heading h3").evaluate((own) => own.firstChild?.textContent?.trim());
    const record = this.run().steps[step].records.find((/** @type {{name: string}} */ own) => own.name === name);
    const shown = await this.page
      .locator("data")
      .evaluateAll((all) => all.map((own) => [own.dataset.name, Number(own.getAttribute("value"))]));
    const given = Object.entries(record.values).map(([key, own]) => [key, own.value]);
    assert.ok(!record.error, record.error);
    assert.deepEqual(
      shown.map(([key, value]) => [key, Number.isFinite(value) ? value : null]),
      given,
    );
    return record;
  }

  /**
   * Goes to a step's results, and holds its tables and figures to those in the report of `anura run`. Returns the step.
   * @param {string} step
   */
  async sameResults(step) {
    await this.click(new RegExp(`^${step}( !)?$`), this.page.getByRole("navigation"));
    await this.click("Results");
    const { steps, report } = this.run();
    const [shown, lacking] = await this.page.evaluate(
      (html) => {
        const parts = (/** @type {ParentNode} */ within) =>
          [...within.querySelectorAll("table, figure svg")].map((own) => own.outerHTML);
        const [own, given] = [parts(document), parts(new DOMParser().parseFromString(html, "text/html"))];
        return [own, own.filter((part) => !given.includes(part))];
      },
      report.replace(/<style>.*?<\/style>| style="[^"]*"/gs, ""),
    );
    assert.ok(shown.length > 0);
    assert.deepEqual(lacking, []);
    return steps[step];
  }
}
