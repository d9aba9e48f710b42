// One Chromium for the tests of a file, and a workbench of its own for each.

import { after, before, test } from "node:test";
import { Bench, folderOf, launch } from "./support.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

export function onBench(name, files, body) {
  test(name, async () => {
    const bench = await Bench.open(browser, folderOf(files));
    try {
      await body(bench, bench.page);
    } finally {
      await bench.close();
    }
  });
}

export const study = (steps) => ({ "study.toml": `format = 1\n${steps.replaceAll("; ", "\n")}\n` });
export const GELS = { ".": { from: "data/gels" } };
export const CORPUS = "../shared/corpus";
export const value = (holder, name) => holder.values[name].value;
/** The lines that a record rests on. */
export const lines = (record) =>
  record.used.lines.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, row) => first + row));

/** Carreau's law without noise: 10 Pa s at rest, 1/(1 s), n = 0.5. Its row 0 is on line 2. */
export function flowCurve(factor = 1, wild = -1) {
  const rows = Array.from({ length: 31 }, (_, row) => {
    const rate = 10 ** (row / 6 - 2);
    return `${rate},${factor * 10 * (1 + rate ** 2) ** -0.25 * (1 + 0.004 * Math.sin(row * row)) * (row === wild ? 1.012 : 1)}\n`;
  });
  return `shear rate [1/s],viscosity [Pa s]\n${rows.join("")}`;
}

/** Hertz's law at ν = 0.5 for a sphere of 1 mm, which touches at 0.2 mm, and a hold after it. */
export function ramp(modulus) {
  const rows = Array.from({ length: 300 }, (_, row) => {
    const travel = 2e-6 * Math.min(row, 200);
    const force = (16 / 9) * modulus * Math.sqrt(1e-3) * Math.max(0, travel - 2e-4) ** 1.5;
    return `${row / 10},${(travel * 1e3).toFixed(4)},${(force * 1e3 + 1e-3 * Math.sin(row * row)).toFixed(5)}\n`;
  });
  return `time [s],displacement [mm],force [mN]\n${rows.join("")}`;
}
