// Usage: node scripts/order-functions.js FILE
// Renames the functions of a wasm file so that, sorted by name, like ones stand side by side. Gzip looks back
// only 32 KB, so it finds many more repeats that way. The code itself is left as it is.
import { readFileSync, writeFileSync } from "node:fs";

const CODE_SECTION = 10;
const FUNCTION_NAMES = 1;
/** Functions of up to so many bytes look alike whatever their names are. */
const TINY = 100;

/** Reads LEB128 numbers, and the runs of bytes that follow their lengths. */
class Reader {
  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  number() {
    const byte = this.bytes.readUInt8(this.at++);
    /** @type {number} */
    const higher = byte < 128 ? 0 : this.number();
    return (byte % 128) + higher * 128;
  }

  run() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** Lists all that is left, as sections with their ids. */
  sections() {
    const found = [];
    while (this.at < this.bytes.length) found.push({ id: this.number(), content: this.run() });
    return found;
  }
}

/** @type {(value: number) => number[]} */
const number = (value) => (value < 128 ? [value] : [128 + (value % 128), ...number(Math.floor(value / 128))]);
/** @type {(bytes: Buffer) => Buffer} */
const run = (bytes) => Buffer.concat([Buffer.from(number(bytes.length)), bytes]);
/** @type {(id: number, content: Buffer) => Buffer} */
const section = (id, content) => Buffer.concat([Buffer.from(number(id)), run(content)]);

/**
 * Copies of one generic function, and all that implement one method of a trait, share the first part of their keys.
 * The second is the code without what it calls and its addresses.
 * @type {(name: string, code: Buffer) => string}
 */
function sortKey(name, code) {
  const group = code.length > TINY ? name.replace(/::h[0-9a-f]{16}.*/, "").replace(/.* as /, "") : "";
  // eslint-disable-next-line no-control-regex
  return `${group} ${code.toString("latin1").replace(/(?<=[\x10\x41])[\x80-\xff]+[\x00-\x7f]/g, "")}`;
}

const file = process.argv[2];
if (!file) throw new Error("Usage: node scripts/order-functions.js FILE");
const wasm = readFileSync(file);
const sections = new Reader(wasm.subarray(8)).sections();
const nameLabel = run(Buffer.from("name"));
const names = sections.find(({ id, content }) => id === 0 && content.indexOf(nameLabel) === 0);
const code = sections.find(({ id }) => id === CODE_SECTION);
const parts = new Reader(names?.content.subarray(nameLabel.length) ?? Buffer.of()).sections();
const functionNames = parts.find(({ id }) => id === FUNCTION_NAMES);
if (!code || !names || !functionNames) throw new Error(`${file} has no functions with names`);

const [codeReader, nameReader] = [new Reader(code.content), new Reader(functionNames.content)];
const bodies = Array.from({ length: codeReader.number() }, () => codeReader.run());
const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter((it) => it.kind === "function");
const functions = Array.from({ length: nameReader.number() }, () => {
  const index = nameReader.number();
  return { index, key: sortKey(nameReader.run().toString(), bodies[index - imported.length] ?? Buffer.of()) };
});

const sorted = [...functions].sort((one, other) => Number(one.key > other.key) - Number(one.key < other.key));
const ranks = new Map(sorted.map(({ index }, rank) => [index, String(rank).padStart(7, "0")]));
const entries = functions.flatMap(({ index }) => [Buffer.from(number(index)), run(Buffer.from(`${ranks.get(index)}`))]);
const list = Buffer.concat([Buffer.from(number(functions.length)), ...entries]);
names.content = Buffer.concat([nameLabel, section(FUNCTION_NAMES, list)]);
writeFileSync(file, Buffer.concat([wasm.subarray(0, 8), ...sections.map(({ id, content }) => section(id, content))]));
