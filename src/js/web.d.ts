// wasm-bindgen writes web.js, for the binary of that name.
export default function run(options: { module_or_path: Promise<Response> }): Promise<unknown>;
