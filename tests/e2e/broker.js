// The real `amqp-lab serve`, on free ports, with the built site as its page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import amqp from "amqplib";

import { test as base } from "./workbench.js";

const ROOT = resolve(import.meta.dirname, "../..");
/** `cargo test` has built it. */
const COMMAND = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/amqp-lab");

export class Broker {
  /** A broker that is started again serves its page at the same address. */
  async start() {
    const httpPort = this.page ? new URL(this.page).port : "0";
    const options = ["--quiet", "--port", "0", "--http-port", httpPort, "--site", resolve(ROOT, "dist")];
    this.process = spawn(COMMAND, ["serve", ...options], { stdio: ["ignore", "pipe", "inherit"] });
    const lines = createInterface(this.process.stdout)[Symbol.asyncIterator]();
    this.address = (await lines.next()).value.match(/amqp:\S+/)[0];
    this.page = (await lines.next()).value.match(/http:\S+/)[0];
    return this;
  }

  async stop() {
    if (this.process.exitCode !== null || this.process.signalCode !== null) return;
    this.process.kill();
    await once(this.process, "exit");
  }

  /** Connects a program of this name, and gives its channel. */
  async connect(name, login = "guest:guest") {
    const connection = await amqp.connect(this.address.replace("//", `//${login}@`), { clientProperties: { connection_name: name } });
    const channel = await connection.createChannel();
    // A test that expects an error gets it from the call that caused it.
    for (const emitter of [connection, channel]) emitter.on("error", () => {});
    return channel;
  }
}

/** Each test gets a broker of its own. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  broker: async ({}, use) => {
    const broker = await new Broker().start();
    await use(broker);
    await broker.stop();
  },
});
