// walk.js, which emcc makes. ../main.cpp has the functions.
export interface Walk {
  ccall(name: string, result: "string", types: string[], values: unknown[]): string;
  ccall(name: string, result: null, types: string[], values: unknown[]): void;
  _walk_is_steering(): number;
  _walk_side_width(): number;
  _walk_field_id(): number;
  _walk_field_is_secret(): number;
  FS: {
    mkdirTree(path: string): void;
    readdir(path: string): string[];
    readFile(path: string, options: { encoding: "utf8" }): string;
    writeFile(path: string, text: string): void;
    isFile(mode: number): boolean;
    stat(path: string): { mode: number };
  };
}

export default function createWalk(options: { canvas: HTMLElement }): Promise<Walk>;
