// A stick and two buttons. They press the game's keys, so the game needs no other input.
import { element } from "./element.js";

const KEY_CODES = { Enter: 13, Space: 32, KeyA: 65, KeyD: 68, KeyS: 83, KeyW: 87 };
const REACH = 40; // pixels that the knob travels
const DEAD_ZONE = 12;
const SECTOR = Math.sin(Math.PI / 8); // makes the eight directions equally wide

/** @type {Set<string>} */
const held = new Set();

/**
 * @param {keyof typeof KEY_CODES} code
 * @param {boolean} down
 */
function setKey(code, down) {
  if (held.has(code) === down) return;
  if (down) held.add(code);
  else held.delete(code);
  dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", { code, keyCode: KEY_CODES[code] }));
}

/**
 * @param {number} x from the stick's centre
 * @param {number} y
 */
function lean(x, y) {
  const length = Math.hypot(x, y);
  const least = length < DEAD_ZONE ? Infinity : length * SECTOR;
  setKey("KeyA", -x > least);
  setKey("KeyD", x > least);
  setKey("KeyW", -y > least);
  setKey("KeyS", y > least);
  const share = Math.min(REACH / length, 1);
  element("knob").style.transform = `translate(${x * share}px, ${y * share}px)`;
}

export class TouchControls {
  /** Whether the player last used a finger, and not a key. */
  inUse = matchMedia("(pointer: coarse)").matches;

  constructor() {
    addEventListener("pointerdown", (event) => (this.inUse ||= event.pointerType === "touch"), true);
    addEventListener("keydown", (event) => (this.inUse &&= !event.isTrusted || event.target === element("field")));
    addEventListener("contextmenu", (event) => event.target !== element("field") && event.preventDefault());

    const stick = element("stick");
    stick.onpointerdown = stick.onpointermove = (event) => {
      if (event.buttons === 0) return;
      stick.setPointerCapture(event.pointerId);
      const { left, top, width, height } = stick.getBoundingClientRect();
      lean(event.clientX - left - width / 2, event.clientY - top - height / 2);
    };
    stick.onlostpointercapture = () => lean(0, 0);

    for (const [id, code] of /** @type {const} */ ([["dash", "Space"], ["chat", "Enter"]])) {
      element(id).onpointerdown = (event) => {
        event.preventDefault(); // or the button would take the keyboard
        setKey(code, true);
        setKey(code, false);
      };
    }
  }

  /**
   * @param {boolean} steering whether the keys go to a walker
   * @param {number} sideWidth of the window's right side, which the buttons must not cover
   */
  update(steering, sideWidth) {
    element("dash").style.marginRight = element("chat").style.marginRight = `${sideWidth}px`;
    const hidden = !steering || !this.inUse;
    if (element("touch").hidden === hidden) return;
    element("touch").hidden = hidden;
    lean(0, 0);
  }
}
