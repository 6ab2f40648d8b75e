// wasm-bindgen writes web.js, for the binary of that name.
export default function run(): Promise<unknown>;
