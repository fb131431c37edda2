// A library for emcc: characters that the page's font lacks are drawn with the browser's fonts.
addToLibrary({
  /** @type {(height: number) => CanvasRenderingContext2D} */
  $glyphPen: (height) => {
    Module.glyphCanvas = Module.glyphCanvas || document.createElement("canvas");
    const canvas = Module.glyphCanvas;
    if (canvas.height !== height || canvas.width !== 2 * height) Object.assign(canvas, { width: 2 * height, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
    pen.font = `${Math.round(height * 0.85)}px sans-serif`;
    return pen;
  },

  walk_glyph_width__deps: ["$glyphPen"],
  /** @type {(character: number, height: number) => number} */
  walk_glyph_width: (character, height) => {
    return Math.ceil(glyphPen(height).measureText(String.fromCodePoint(character)).width);
  },

  walk_draw_glyph__deps: ["$glyphPen"],
  /** @type {(character: number, width: number, height: number, pixels: number) => void} */
  walk_draw_glyph: (character, width, height, pixels) => {
    const pen = glyphPen(height);
    pen.clearRect(0, 0, 2 * height, height);
    pen.fillStyle = "white";
    pen.fillText(String.fromCodePoint(character), 0, Math.round(height * 0.8));
    HEAPU8.set(pen.getImageData(0, 0, width, height).data, pixels);
  },
});
