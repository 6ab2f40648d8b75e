// The JavaScript API, which amqp-lab.d.ts describes. engine.js is generated from the Rust beside this file.
import init, { Engine } from "./engine.js";

const wasm = new URL("engine_bg.wasm", import.meta.url);
// Node.js cannot fetch a file.
await init({ module_or_path: wasm.protocol === "file:" ? (await import("node:fs")).readFileSync(wasm) : wasm });

export class Simulation {
  #engine;
  #listeners = new Set();
  /** Facts that some listener has yet to hear. There are several only if a listener steps. */
  #untold = [];

  constructor(scenario, options = {}) {
    const isText = typeof scenario === "string";
    this.#engine = new Engine(isText ? scenario : json(scenario), isText, json(options));
  }

  send(producer, message) {
    return this.#live().send(json({ producer, message }));
  }

  step() {
    const fact = this.#live().step();
    // A step that a listener takes leaves the telling to the outer one, so that all hear the same order.
    if (fact && this.#untold.push(fact) === 1) this.#tell();
    return fact;
  }

  state() {
    return this.#live().state();
  }

  listen(listener) {
    this.#live();
    if (typeof listener !== "function") throw new TypeError("a listener must be a function");
    const entry = { listener };
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  }

  free() {
    this.#engine?.free();
    this.#engine = undefined;
    this.#listeners.clear();
  }

  #live() {
    if (!this.#engine) throw new Error("this simulation has been freed");
    return this.#engine;
  }

  #tell() {
    const errors = [];
    for (const fact of this.#untold) {
      for (const entry of [...this.#listeners]) {
        try {
          if (this.#listeners.has(entry)) entry.listener(fact);
        } catch (error) {
          errors.push(error);
        }
      }
    }
    this.#untold = [];
    if (errors.length > 0) throw errors[0];
  }
}

// Older browsers lack the symbol, and with it `using`.
if (Symbol.dispose) Simulation.prototype[Symbol.dispose] = Simulation.prototype.free;

function json(value) {
  return JSON.stringify(value) ?? "null";
}
