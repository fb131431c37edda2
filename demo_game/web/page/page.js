// Reads the link, starts the game and gives it its turns.
import { element } from "./element.js";
import { TextField } from "./field.js";
import { keepFiles } from "./storage.js";
import { TouchControls } from "./touch.js";
import createWalk from "./walk.js";

const LONGEST_LINK = 2048;

/** @param {unknown} cause */
function showFailure(cause) {
  element("status").textContent = `Walk has stopped: ${cause instanceof Error ? cause.message : cause}`;
  element("status").hidden = false;
}

/**
 * Empty if there is no server to join.
 * @param {URLSearchParams} link
 */
async function findInvite(link) {
  const folder = new URL(".", location.href);
  const server = link.get("server") ?? folder.href.replace(/^http/, "ws");
  if (!/^wss?:\/\//.test(server)) throw new Error("the link's server must begin with ws:// or wss://");
  const key = link.get("key");
  if (key !== null && !/^[0-9a-f]{64}$/i.test(key)) throw new Error("the link is cut short, or damaged");
  if (key !== null) return `${server}#${key}`;
  if (link.has("server") || link.has("encryption")) return server;
  const answer = await fetch(location.pathname, { method: "HEAD" });
  return answer.headers.has("Netcore-WebSocket") ? server : "";
}

// SDL would keep reloading, zooming and full screen from the browser.
function leaveShortcutsToBrowser() {
  addEventListener("keydown", (event) => {
    const isShortcut = event.ctrlKey || event.metaKey || ["F5", "F11", "F12"].includes(event.key);
    if (isShortcut) event.stopImmediatePropagation();
  });
}

async function start() {
  if (location.hash.length > LONGEST_LINK) throw new Error(`the link is longer than ${LONGEST_LINK} characters`);
  const link = new URLSearchParams(location.hash.slice(1));
  const [walk, invite] = await Promise.all([createWalk({ canvas: element("canvas") }), findInvite(link)]);
  if (link.has("trace")) Object.assign(window, { walk });
  keepFiles(walk.FS);
  leaveShortcutsToBrowser();

  let running = true;
  /** @type {(name: string, ...values: (string | boolean)[]) => void} */
  const run = (name, ...values) => {
    running = false; // until it has returned, since a crash leaves the game in no state to go on
    const failure = walk.ccall(name, "string", values.map((value) => typeof value), values);
    if (failure) throw new Error(failure);
    running = true;
  };
  run("walk_start", invite, link.get("encryption") !== "off", link.get("room") ?? "main", link.get("name") ?? "",
      link.get("mode") ?? "both", link.has("trace"));
  element("status").hidden = true;

  const touch = new TouchControls();
  const field = new TextField(walk);
  requestAnimationFrame(function draw() {
    if (!running) return;
    field.update();
    run("walk_draw", touch.inUse);
    touch.update(walk._walk_is_steering() !== 0, walk._walk_side_width());
    requestAnimationFrame(draw);
  });
  new Worker("ticker.js").onmessage = () => running && document.hidden && run("walk_run_unseen");
}

addEventListener("error", (event) => showFailure(event.error ?? event.message));
addEventListener("hashchange", () => location.reload());
// A phone may take the GPU from a hidden page. The seat outlasts the reload.
element("canvas").addEventListener("webglcontextlost", () => location.reload());
start().catch(showFailure);
