// What the API's tests share.
import { readFileSync } from "node:fs";

export { Simulation } from "../../dist/api/amqp-lab.js";

export const root = new URL("../../", import.meta.url);

export function read(path) {
  return readFileSync(new URL(path, root), "utf8");
}

/** The facts until the run comes to rest, or the first `most` of them. */
export function play(simulation, most = 500) {
  const facts = [];
  for (let fact; facts.length < most && (fact = simulation.step()); ) facts.push(fact);
  return facts;
}
