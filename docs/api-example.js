import { Simulation } from "../dist/api/amqp-lab.js";

const simulation = new Simulation({
  version: 1,
  exchanges: [{ name: "orders", type: "topic" }],
  queues: [{ name: "billing" }, { name: "europe" }],
  bindings: [
    { source: "orders", destination: "billing", routing_key: "order.*.paid" },
    { source: "orders", destination: "europe", routing_key: "order.eu.#" },
  ],
  producers: [{ name: "shop", exchange: "orders" }],
  consumers: [{ name: "accountant", queues: ["billing"] }],
});

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const key = /** @type {HTMLInputElement} */ (element("key"));

function showQueues() {
  const queues = simulation.state().queues.map((it) => `${it.name}: ${it.ready} ready, ${it.unacked} unacked.`);
  element("queues").textContent = queues.join(" ");
}

simulation.listen((fact) => {
  element("facts").appendChild(document.createElement("p")).textContent = `${fact.time} ms: ${fact.text}`;
  showQueues();
});

element("step").onclick = () => {
  element("problem").textContent = simulation.step() ? "" : "Nothing is on its way. Send a message.";
};

element("send").onclick = () => {
  try {
    simulation.send("shop", { routing_key: key.value });
    element("step").click();
  } catch (error) {
    element("problem").textContent = String(error);
  }
};

showQueues();
