// Fetches the view that the address names, sends edits, and keeps both in step with the study file.

import { morph, unsent } from "./morph.js";
import { isDragging, layOut } from "./plots.js";
import { post, tell, tellOf } from "./server.js";

/** While nothing is under way, the study file and the folder are looked at this often, in ms. */
const BETWEEN_LOOKS = 700;

/** Of the study as it is shown. */
export let revision = "";
let [stamp, shownPlace, asked, waiting] = ["", "", 0, 0];
/** Edits are made one after another. */
let edits = Promise.resolve();
/** Ends the pause between two looks. */
let wake = () => {};

/**
 * The page is busy until what it shows is the study as it stands.
 * @param {boolean} isBusy
 */
function setBusy(isBusy) {
  document.body.setAttribute("aria-busy", String(isBusy || waiting > 0));
}

/** A newer request outranks an older answer. */
export async function show() {
  const [ticket, place] = [++asked, new URLSearchParams(location.hash.slice(1))];
  const answer = await post("view", Object.fromEntries(place)).catch(tellOf);
  if (!answer || ticket !== asked || waiting > 0) return;
  const [view, fresh] = [
    /** @type {HTMLElement} */ (document.getElementById("view")),
    document.createElement("template"),
  ];
  const where = ["view", "step", "record", "file", "number", "page", "show"].map((key) => place.get(key)).join("\n");
  fresh.innerHTML = answer.html;
  if (where !== shownPlace) {
    const focus = document.activeElement?.closest("#content")
      ? document.activeElement.getAttribute("aria-label")
      : null;
    document.getElementById("content")?.replaceChildren();
    morph(view, fresh.content);
    scrollTo(0, 0);
    /** @type {HTMLElement | null} */ (
      focus ? view.querySelector(`#content [aria-label="${CSS.escape(focus)}"]`) : null
    )?.focus();
    const sought = document.getElementById(place.get("show") ?? "");
    sought?.closest("details")?.setAttribute("open", "");
    sought?.classList.add("sought");
    sought?.scrollIntoView();
  } else {
    morph(view, fresh.content);
  }
  [revision, stamp, shownPlace, document.title] = [answer.revision, answer.stamp, where, answer.title];
  layOut();
  setBusy(!answer.is_settled);
  if (!answer.is_settled) wake();
}

/**
 * @param {string} gesture As the control carries it.
 * @param {[string, string][]} fields
 * @param {Element[]} controls Those that the fields are from. If the edit is refused, typed ones keep their text.
 */
export function edit(gesture, fields, controls) {
  const whole = controls.find((control) => control.hasAttribute("data-whole"));
  const sent = controls.map((control) => /** @type {HTMLInputElement} */ (control).value);
  waiting++;
  setBusy(true);
  edits = edits.then(async () => {
    // The whole text replaces only the study that it was typed over.
    const request = { revision: (whole && unsent.get(whole)) || revision, gesture: JSON.parse(gesture), fields };
    const answer = await post("edit", request).catch(tellOf);
    controls.forEach((control, index) => {
      const isUntouched = /** @type {HTMLInputElement} */ (control).value === sent[index];
      if (isUntouched && (answer || control instanceof HTMLSelectElement)) unsent.delete(control);
    });
    if (answer) {
      revision = answer.revision;
      tell(answer.notice ?? "");
      if (answer.go) history.pushState(null, "", answer.go);
    }
    if (--waiting === 0) void show();
  });
}

/**
 * Asks for work that is no edit, once the edits before it are made.
 * @param {() => Promise<void>} work
 */
export async function afterEdits(work) {
  setBusy(true);
  await edits;
  await work().catch(tellOf);
  await show();
}

/** @param {{task: string, done: number, all: number} | null} progress */
function showProgress(progress) {
  const work = /** @type {HTMLElement} */ (document.getElementById("work"));
  const [task, bar] = [
    /** @type {HTMLElement} */ (work.firstElementChild),
    /** @type {HTMLProgressElement} */ (work.querySelector("progress")),
  ];
  work.hidden = !progress;
  task.textContent = progress?.task || "working";
  if (progress && progress.all > 1) [bar.max, bar.value] = [progress.all, progress.done];
  else bar.removeAttribute("value");
}

/** Follows long work, and takes up what has changed outside. */
export async function watch() {
  /** The status of a run waits for it, but that of reading the folder does not. */
  const WHILE_BUSY = 60;
  for (;;) {
    const [before, status] = [asked, await post("status").catch(() => null)];
    showProgress(status?.progress ?? null);
    const isOvertaken = before !== asked || waiting > 0 || isDragging();
    if (status && status.stamp !== stamp && !isOvertaken) await show();
    else if (status && !status.progress && !isOvertaken) setBusy(false);
    const isBusy = status && (status.progress || document.body.getAttribute("aria-busy") === "true");
    await new Promise((resolve) => {
      wake = () => resolve(undefined);
      setTimeout(wake, isBusy ? WHILE_BUSY : BETWEEN_LOOKS);
    });
  }
}

addEventListener("hashchange", () => {
  setBusy(true);
  void show();
});
