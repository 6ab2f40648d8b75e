// The example of docs/api.md, and the types.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { Simulation, play, read, root } from "./run.js";

/** Like docs/, it is beside dist/, so that the example runs there as it is written. */
const scratch = "test-results";

function write(name, text) {
  mkdirSync(new URL(scratch, root), { recursive: true });
  writeFileSync(new URL(`${scratch}/${name}`, root), text);
  return `${scratch}/${name}`;
}

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

const block = (language) => read("docs/api.md").split(`\`\`\`${language}\n`)[1].split("```")[0];
const example = write("api-example.js", block("js"));

test("the example prints what the page says it does", () => {
  assert.equal(node(example), block("text"));
});

test("the types fit both examples, every scenario file, and all that those runs give back", () => {
  const files = readdirSync(new URL("scenarios", root), { recursive: true }).filter((it) => it.endsWith(".json"));
  const lines = ['import type { Fact, Scenario, State } from "../dist/api/amqp-lab.js";'];
  for (const file of [...files.map((it) => `scenarios/${it}`), "tests/fixtures/scenario-v1-every-field.json"]) {
    const simulation = new Simulation(read(file));
    for (const { name, role } of simulation.state().clients) if (role === "producer") simulation.send(name);
    lines.push(
      `(${read(file)}) satisfies Scenario;`,
      `(${JSON.stringify(play(simulation, 60))}) satisfies Fact[];`,
      `(${JSON.stringify(simulation.state())}) satisfies State;`,
    );
  }
  lines.push("// @ts-expect-error: only some kinds have a queue.", "(fact: Fact) => fact.queue;");
  const flags = "--allowJs --checkJs --noEmit --strict --target es2022 --module nodenext".split(" ");
  node("node_modules/typescript/bin/tsc", ...flags, example, "docs/api-example.js", write("api.ts", lines.join("\n")));
  assert.doesNotMatch(read("dist/api/amqp-lab.d.ts"), /\bany\b/);
});
