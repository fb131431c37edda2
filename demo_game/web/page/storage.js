// The game's files are in memory. These few are copied to the browser's storage, so that they outlast a reload.

const HOME = "/home/web_user/.config/netcore-walk";
// Seats stay with their tab, so that a second tab is a second player.
const FOLDERS = /** @type {const} */ ([["localStorage", HOME], ["sessionStorage", `${HOME}/seats`]]);
const KEY = "netcore-walk";

/** @param {import("./walk.js").Walk["FS"]} files */
export function keepFiles(files) {
  /** @param {(storage: Storage, folder: string) => void} copy */
  const forEachFolder = (copy) => {
    for (const [storage, folder] of FOLDERS) {
      try {
        files.mkdirTree(folder);
        copy(window[storage], folder);
      } catch (error) {
        console.warn(`Your name or seat will not outlast this page: ${error}`);
      }
    }
  };

  forEachFolder((storage, folder) => {
    for (const [name, text] of JSON.parse(storage.getItem(KEY) ?? "[]")) files.writeFile(`${folder}/${name}`, text);
  });

  // A phone may discard a hidden page with no further event.
  const save = () => forEachFolder((storage, folder) => {
    const names = files.readdir(folder).filter((name) => files.isFile(files.stat(`${folder}/${name}`).mode));
    const texts = names.map((name) => [name, files.readFile(`${folder}/${name}`, { encoding: "utf8" })]);
    storage.setItem(KEY, JSON.stringify(texts));
  });
  document.addEventListener("visibilitychange", save);
  addEventListener("pagehide", save);
}
