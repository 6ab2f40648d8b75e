// Topic routing as wasm, beside qlobber. Usage: node run.js FOLDER, where FOLDER has router.rs as engine.js.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { Qlobber } from "qlobber";

import { report } from "../report.js";
import { workload } from "./workload.js";

const [KEYS, ROUNDS, TARGET] = [10_000, 100, 3];

const folder = pathToFileURL(`${process.argv[2]}/`);
const { initSync, Router } = await import(new URL("engine.js", folder));
initSync({ module: readFileSync(new URL("engine_bg.wasm", folder)) });

function routeAll(qlobber, keys) {
  let matches = 0;
  for (let index = 0; index < keys.length; index++) matches += qlobber.match(keys[index]).length;
  return matches;
}

/** Routes a second, for each side. They take turns and their quickest rounds count, so both are warm. */
function race(sides, matches) {
  const best = sides.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    sides.forEach((side, index) => {
      const start = performance.now();
      const found = side();
      best[index] = Math.min(best[index], performance.now() - start);
      assert.equal(found, matches);
    });
  }
  return best.map((ms) => (KEYS / ms) * 1000);
}

for (const size of [10, 1_000, 10_000]) {
  const { patterns, keys } = workload(size, KEYS);
  const router = new Router(patterns, keys);
  // No binding here can match a key twice, so the plain variant gives each once without a Set's cost.
  // Neither side remembers keys: `cache_splits` would gain only because each round has the same ones.
  const qlobber = new Qlobber();
  patterns.forEach((pattern) => qlobber.add(pattern, pattern));

  const results = keys.map((key) => qlobber.match(key).toSorted());
  keys.forEach((key, index) => assert.deepEqual(router.matching(index).sort(), results[index], key));
  assert.ok(results.filter((found) => found.length > 0).length > KEYS * 0.7);

  const [ours, theirs] = race([() => router.route_all(), () => routeAll(qlobber, keys)], results.flat().length);
  const rate = (routes) => `${(routes / 1e6).toFixed(2)} M routes/s`;
  const what = `Topic routing, ${size.toLocaleString("en")} bindings`;
  const ratio = `${(ours / theirs).toFixed(1)}×`;
  report(what, rate(ours), `${rate(theirs)} in qlobber`, ratio, `at least ${TARGET}×`, ours >= TARGET * theirs);
}
