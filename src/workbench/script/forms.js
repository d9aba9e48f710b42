// Turns clicks, typing and pasting into the edits and the addresses that the controls carry.

import { isControl, restore, unsent } from "./morph.js";
import { post, tell } from "./server.js";
import { afterEdits, edit, revision } from "./view.js";

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} sender A button may carry an edit or an address of its own.
 */
function send(form, sender) {
  const data = new FormData(form, sender instanceof HTMLButtonElement ? sender : null);
  const fields = [...data].map(([name, value]) => /** @type {[string, string]} */ ([name, String(value)]));
  const { edit: gesture, go } = sender?.dataset.edit || sender?.dataset.go ? sender.dataset : form.dataset;
  const controls = [...form.elements].filter(isControl);
  // A span that is chosen in a figure fills several forms, and is used up by one.
  for (const own of form.closest(".pointed")?.querySelectorAll("input") ?? [])
    if (own.form !== form) unsent.delete(own);
  if (go) {
    const place = new URLSearchParams(go.slice(1));
    fields.filter(([, value]) => value).forEach(([name, value]) => place.set(name, value));
    controls.forEach((control) => unsent.delete(control));
    location.hash = place.toString();
  } else if (gesture) {
    edit(gesture, fields, controls);
  }
}

/**
 * The units that head the columns of the design.
 * @returns {[string, string][]}
 */
function units() {
  const all = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-unit]")]);
  return all.map((own) => [`unit:${own.dataset.unit}`, own.querySelector("input")?.value ?? ""]);
}

document.addEventListener("input", ({ target }) => {
  if (isControl(target) && !unsent.has(target)) unsent.set(target, revision);
});

document.addEventListener("reset", ({ target }) => {
  [.../** @type {HTMLFormElement} */ (target).elements].filter(isControl).forEach(restore);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  // Enter in a live form has been a change already.
  if (!("live" in form.dataset)) send(form, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (!isControl(target)) return;
  const { form, dataset } = target;
  if (dataset.all && target instanceof HTMLInputElement) {
    for (const box of /** @type {NodeListOf<HTMLInputElement>} */ (
      form?.querySelectorAll(`[name="${dataset.all}"]`) ?? []
    )) {
      box.checked = target.checked;
      unsent.set(box, revision);
    }
  } else if (dataset.edit) {
    edit(dataset.edit, [[target.name, target.value], ...units()], [target]);
  } else if (form && ("live" in dataset || "live" in form.dataset)) {
    send(form, null);
  }
});

document.addEventListener("paste", (event) => {
  const [text, { target }] = [event.clipboardData?.getData("text/plain") ?? "", event];
  const cell = isControl(target) && "cell" in target.dataset ? target.dataset.edit : undefined;
  const grid = isControl(target)
    ? undefined
    : /** @type {HTMLElement | null} */ (document.querySelector(".grid"))?.dataset.editOfPaste;
  const gesture = cell ?? grid;
  if (!gesture || !/[\t\n]/.test(text.replace(/\r?\n$/, ""))) return;
  event.preventDefault();
  // What was being typed there would be sent on leaving the cell, over what is pasted.
  if (isControl(target)) restore(target);
  edit(gesture, [["pasted", text], ...units()], []);
});

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.type !== "button") return;
  const { dataset } = button;
  if (dataset.edit) edit(dataset.edit, [], []);
  if ("dismiss" in dataset) tell("");
  if ("text" in dataset)
    document.body.classList.toggle("with-text", !button.hasAttribute("aria-controls") || undefined);
  if (dataset.post) {
    const path = dataset.post;
    button.disabled = true;
    void afterEdits(async () => tell((await post(path).finally(() => (button.disabled = false))).notice ?? ""));
  }
});

document.addEventListener("keydown", (event) => {
  const { target, key, shiftKey, altKey } = event;
  const isTyping =
    isControl(target) &&
    (target instanceof HTMLSelectElement
      ? key.startsWith("Arrow")
      : unsent.has(target) || !(event.ctrlKey || event.metaKey));
  if (isControl(target) && "cell" in target.dataset && ["Enter", "ArrowDown", "ArrowUp"].includes(key)) {
    const cell = /** @type {HTMLTableCellElement} */ (target.closest("td"));
    const row = key === "ArrowUp" ? cell.parentElement?.previousElementSibling : cell.parentElement?.nextElementSibling;
    const next = row?.children[cell.cellIndex].querySelector("input");
    if (next) event.preventDefault();
    next?.focus();
    next?.select();
  }
  if (isTyping || altKey || event.defaultPrevented) return;
  const name = event.ctrlKey || event.metaKey ? `Control+${shiftKey ? "Shift+" : ""}${key.toUpperCase()}` : key;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(name)}"]`);
  if (control instanceof HTMLElement) {
    event.preventDefault();
    control.click();
  }
});
