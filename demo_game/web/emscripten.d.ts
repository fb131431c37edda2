// What emcc gives to glyphs.js.
declare function addToLibrary(functions: object): void;
declare function glyphPen(height: number): CanvasRenderingContext2D;
declare const HEAPU8: Uint8Array;
declare const Module: { glyphCanvas?: HTMLCanvasElement };
