// What wasm-bindgen makes of web/tables.

export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function toTsv(packed: Uint8Array): string;
export function toColumns(packed: Uint8Array): [string, Float64Array | (string | null)[]][];
