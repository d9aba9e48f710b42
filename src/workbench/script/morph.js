// Brings the page to a new view by changing only what differs, so that the focus, open folds and typing stay.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/**
 * The controls that hold something not yet sent, each with the study's revision when that began.
 * @type {WeakMap<Element, string>}
 */
export const unsent = new WeakMap();

/**
 * @param {EventTarget | null} target
 * @returns {target is Control}
 */
export function isControl(target) {
  return [HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement].some((type) => target instanceof type);
}

/**
 * Whether the two are about the same thing. What was typed for one record must not land in another's form.
 * @param {Node} old
 * @param {Node} fresh
 */
function areAlike(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) return old.nodeName === fresh.nodeName;
  const names = old instanceof HTMLButtonElement ? ["id"] : ["id", "name", "aria-label", "type"];
  const sameFold =
    !(old instanceof HTMLDetailsElement) || old.firstChild?.textContent === fresh.firstChild?.textContent;
  return (
    old.tagName === fresh.tagName && sameFold && names.every((own) => old.getAttribute(own) === fresh.getAttribute(own))
  );
}

/** @param {Control} control */
export function restore(control) {
  unsent.delete(control);
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = Math.max(
      0,
      [...control.options].findIndex((option) => option.defaultSelected),
    );
  } else if (control instanceof HTMLInputElement && control.type === "checkbox") {
    control.checked = control.defaultChecked;
  } else if (control.type !== "file" && control.value !== control.defaultValue) {
    control.value = control.defaultValue;
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (old instanceof SVGElement) {
    if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
  } else {
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name === "open" || name === "style" || value === old.getAttribute(name)) continue;
      if (value === null) old.removeAttribute(name);
      else old.setAttribute(name, value);
    }
    morph(old, fresh);
    if (isControl(old) && !unsent.has(old)) restore(old);
  }
}

/**
 * Gives `parent` the children of `fresh`.
 * @param {Element} parent
 * @param {ParentNode} fresh
 */
export function morph(parent, fresh) {
  /** So far ahead a child is looked for, past those that have gone. */
  const REACH = 8;
  let next = parent.firstChild;
  for (const child of [...fresh.childNodes]) {
    let found = next;
    for (let passed = 0; found && !areAlike(found, child); passed++) {
      found = passed < REACH && child instanceof Element ? found.nextSibling : null;
    }
    // A bare wrapper that has come in between would otherwise be matched with a later one, at the cost of all before that.
    if (
      found &&
      found !== next &&
      child instanceof Element &&
      /** @type {Element} */ (found).className !== child.className
    )
      found = null;
    if (!found) {
      parent.insertBefore(child, next);
      continue;
    }
    while (next && next !== found) [next] = [next.nextSibling, next.remove()];
    next = found.nextSibling;
    update(found, child);
  }
  while (next) [next] = [next.nextSibling, next.remove()];
}
