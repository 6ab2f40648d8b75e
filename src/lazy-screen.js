// Fetches and shows the screen that the page asks for. See ui/lazy.rs.

/** @typedef {{ show(host: Element): void, hide(): void }} Bundle */

/** @type {Map<string, Promise<Bundle>>} */
const bundles = new Map();

/** Resolves when every screen that was asked for has come, or has failed to. */
export const screensFetched = () => Promise.allSettled(bundles.values());

/**
 * Fetches a screen's code and its style sheet, from the release that this script belongs to.
 * @param {string} name
 * @returns {Promise<Bundle>}
 */
async function fetchBundle(name) {
  const [code, href] = [`${name}.js`, `styles/${name}.css`].map((file) => new URL(file, import.meta.url).href);
  const styled = new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror })),
  );
  const started = import(code).then(async (bundle) => (await bundle.default(), bundle));
  const [bundle] = await Promise.all([started, styled]);
  return bundle;
}

customElements.define(
  "lazy-screen",
  class extends HTMLElement {
    static observedAttributes = ["name", "lang"];

    /** @type {Bundle | undefined} */
    #shown;
    #name = "";

    async attributeChangedCallback() {
      const name = this.getAttribute("name") ?? "";
      if (name !== this.#name) {
        this.#shown?.hide();
        [this.#name, this.#shown] = [name, undefined];
        this.replaceChildren();
      }
      if (!name) return;
      const bundle = await this.#load(name).catch(console.error);
      // The user may have moved on meanwhile.
      if (name !== this.#name) return;
      if (bundle) (this.#shown = bundle).show(this);
      else this.#sayItFailed();
    }

    /** @param {string} name */
    #load(name) {
      const bundle = bundles.get(name) ?? fetchBundle(name);
      bundles.set(name, bundle);
      return bundle;
    }

    #sayItFailed() {
      const message = Object.assign(document.createElement("main"), { className: "message-page" });
      message.append(document.querySelector("#failure .on-load")?.cloneNode(true) ?? "");
      this.replaceChildren(message);
    }
  },
);
