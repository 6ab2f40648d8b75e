import assert from "node:assert/strict";
import { test } from "node:test";

import { Simulation, play } from "./run.js";

function started() {
  const simulation = new Simulation("simple");
  simulation.send(simulation.state().clients[0].name);
  return simulation;
}

/** The list to which a new listener adds each fact. */
function overhear(simulation) {
  const heard = [];
  simulation.listen((fact) => heard.push(fact));
  return heard;
}

const expected = play(started());

test("a listener hears each fact until it is stopped, even in the middle of a step", () => {
  const simulation = started();
  const early = [];
  simulation.listen((fact) => fact.kind === "enqueued" && stop());
  const stop = simulation.listen((fact) => early.push(fact.kind));
  const heard = overhear(simulation);
  play(simulation);
  assert.deepEqual([heard, early], [expected, ["sent", "routed"]]);
  assert.throws(() => simulation.listen("fact"), /must be a function/);
});

test("a listener that throws keeps nothing from the others, and the run goes on", () => {
  const simulation = started();
  simulation.listen((fact) => assert.notEqual(fact.kind, "routed", "a bug in the listener"));
  const heard = overhear(simulation);
  simulation.step();
  assert.throws(() => simulation.step(), /a bug in the listener/);
  play(simulation);
  assert.deepEqual(heard, expected);
});

test("a listener may step, and the others still hear the facts in order", () => {
  const simulation = started();
  simulation.listen(() => simulation.step());
  const heard = overhear(simulation);
  assert.deepEqual(simulation.step(), expected[0]);
  assert.deepEqual(heard, expected);
});

test("a listener may read, send and step for longer than the stack is deep", () => {
  const simulation = started();
  simulation.listen((fact) => {
    const [producer] = simulation.state().clients;
    if (fact.kind === "delivered" && producer.sent < 3000) simulation.send(producer.name);
    simulation.step();
  });
  simulation.step();
  assert.equal(simulation.state().clients[1].received, 3000);
});

test("a listener may free the simulation, and then nobody hears more", () => {
  const simulation = started();
  simulation.listen(() => simulation.free());
  const heard = overhear(simulation);
  assert.deepEqual([simulation.step(), heard], [expected[0], []]);
});
