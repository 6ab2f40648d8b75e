// Fetches and shows the screen that the page asks for. See ui/lazy.rs.

/** @typedef {{ show(host: Element): void, hide(): void }} Bundle */

/**
 * Fetches a screen's code, and the style sheets in its template.
 * @param {string} name
 * @returns {Promise<Bundle>}
 */
async function fetchBundle(name) {
  const template = /** @type {HTMLTemplateElement | null} */ (document.getElementById(name));
  const links = [...(template?.content.children ?? [])];
  const styled = links.map((link) => new Promise((onload, onerror) => Object.assign(link, { onload, onerror })));
  document.head.append(...links);
  const started = import(`./${name}.js`).then(async (bundle) => (await bundle.default(), bundle));
  const [bundle] = await Promise.all([started, ...styled]);
  return bundle;
}

customElements.define(
  "lazy-screen",
  class extends HTMLElement {
    static observedAttributes = ["name", "lang"];

    /** @type {Map<string, Promise<Bundle>>} */
    #bundles = new Map();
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
      const bundle = this.#bundles.get(name) ?? fetchBundle(name);
      this.#bundles.set(name, bundle);
      return bundle;
    }

    #sayItFailed() {
      const message = Object.assign(document.createElement("main"), { className: "message-page", role: "alert" });
      message.append(document.querySelector("#failure .on-load")?.cloneNode(true) ?? "");
      this.replaceChildren(message);
    }
  },
);
