// A canvas has no clipboard, input method or on-screen keyboard. So the text of the game's active field is edited in
// one of the browser's, and copied over.
import { element } from "./element.js";

export class TextField {
  input = /** @type {HTMLInputElement} */ (element("field"));
  id = 0;
  edited = false;

  /** @param {import("./walk.js").Walk} walk */
  constructor(walk) {
    this.walk = walk;
    this.input.oninput = () => (this.edited = true);
    // SDL listens on the window, and would take these keys from the browser's field.
    this.input.onkeydown = this.input.onkeypress = (event) => {
      const endsEditing = ["Enter", "Escape", "Tab"].includes(event.key) && !event.isComposing;
      if (!endsEditing) event.stopPropagation();
    };
  }

  /** Call it before each picture. */
  update() {
    const id = this.walk._walk_field_id();
    if (id !== this.id) this.show(id);
    else if (id !== 0 && this.edited) this.walk.ccall("walk_set_field", null, ["string"], [this.input.value]);
    this.edited = false;
  }

  /** @param {number} id */
  show(id) {
    this.id = id;
    this.input.hidden = id === 0;
    this.input.value = id === 0 ? "" : this.walk.ccall("walk_field_text", "string", [], []);
    if (id === 0) return this.input.blur();
    this.input.type = this.walk._walk_field_is_secret() ? "password" : "text";
    this.input.focus();
  }
}
