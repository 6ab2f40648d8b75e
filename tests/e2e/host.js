// A static host for tests and benchmarks, whose files and habits can be changed, and which can be stopped.
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The contents of each file in dist/, by its path. */
export async function builtSite() {
  const entries = await readdir(DIST, { recursive: true, withFileTypes: true });
  const paths = entries.filter((it) => it.isFile()).map((it) => join(it.parentPath, it.name));
  return new Map(await Promise.all(paths.map(async (path) => [relative(DIST, path), await readFile(path)])));
}

export class Host {
  /** The site in each folder, such as `/lab/`. */
  sites = new Map();
  /** Sent with every file. Unless this is changed, a browser may keep each for an hour without asking. */
  headers = { "Cache-Control": "max-age=3600" };
  types = { ...TYPES };
  redirectsIndex = false;
  /** Every path that was asked for. */
  asked = [];

  #gates = [];
  #server = createServer((request, response) => this.#answer(request, response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.origin = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  /** Replaces all that the folder held, and gives its address. */
  publish(folder, site) {
    this.sites.set(folder, site);
    return this.origin + folder;
  }

  /** Holds back the files whose paths end so, from this byte on, until the function that it returns is called. */
  holdBack(ending, from = 0) {
    let release;
    this.#gates.push({ ending, from, opened: new Promise((resolve) => (release = resolve)) });
    return release;
  }

  file(path) {
    const whole = path.replace(/\/$/, "/index.html");
    const inFolders = [...this.sites].map(([folder, site]) => whole.startsWith(folder) && site.get(whole.slice(folder.length)));
    return inFolders.find(Boolean);
  }

  async #answer(request, response) {
    const path = request.url.split("?")[0];
    this.asked.push(path);
    const gate = this.#gates.findLast((it) => path.endsWith(it.ending));
    if (!gate?.from) await gate?.opened;
    const body = this.file(path);
    if (this.redirectsIndex && path.endsWith("/index.html")) return response.writeHead(308, { Location: "./" }).end();
    if (!body) return response.writeHead(404).end();
    response.writeHead(200, { ...this.headers, "Content-Type": this.types[extname(path) || ".html"] ?? "text/plain" });
    response.write(body.slice(0, gate?.from));
    await gate?.opened;
    response.end(gate && body.slice(gate.from));
  }
}
