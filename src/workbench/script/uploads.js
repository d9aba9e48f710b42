// Files and folders that are dropped on the page, or chosen, are copied into the study's folder.

import { Refusal, post, tell } from "./server.js";
import { afterEdits } from "./view.js";

/**
 * The files in what was dropped, each with its path from there. Hidden ones are passed over.
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {[string, File][]} */
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** @param {Promise<[string, File][]>} found */
function upload(found) {
  const MOST_TOLD = 3;
  void afterEdits(async () => {
    const [files, refusals] = [await found, /** @type {string[]} */ ([])];
    for (const [index, [path, file]] of files.entries()) {
      tell(`<p class="trouble done">Copying file ${index + 1} of ${files.length}</p>`);
      await post(`upload/${path.split("/").map(encodeURIComponent).join("/")}`, file).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        refusals.push(error.html);
      });
    }
    const count = `<div class="trouble done">Added ${files.length - refusals.length} of ${files.length}. <button type="button" data-dismiss>Close</button></div>`;
    tell(refusals.slice(0, MOST_TOLD).join("") + count);
    history.pushState(null, "", "#view=files");
  });
}

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});

document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));

document.addEventListener("drop", (event) => {
  const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
  document.body.classList.remove("dropping");
  if (items.length === 0) return;
  event.preventDefault();
  /** @type {(item: DataTransferItem) => Promise<[string, File][]> | [string, File][]} */
  const ofItem = (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : file ? [[file.name, file]] : [];
  };
  upload(Promise.all(items.map(ofItem)).then((all) => all.flat()));
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && "upload" in target.dataset)) return;
  upload(Promise.resolve([...(target.files ?? [])].map((file) => [file.name, file])));
  target.value = "";
});
