// Seeded bindings and routing keys, such as "billing.invoice.paid.eu-west.high".

const vocabulary = [
  "auth billing cart catalog email fraud ledger media search shipping stock support",
  "account address batch coupon customer device invoice item job order parcel payment refund report session ticket",
  "approved archived cancelled created deleted expired failed paid queued retried sent updated",
  "af-south ap-east ap-south eu-north eu-west sa-east us-east us-west",
  "bulk high low normal urgent",
].map((words) => words.split(" "));

/** `size` distinct patterns, of which every third has wildcards, and `keyCount` keys. */
export function workload(size, keyCount) {
  let seed = size;
  const below = (limit) => Math.floor(((seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff) * limit);
  const wordAt = (place) => vocabulary[place % 5][below(vocabulary[place % 5].length)];
  const words = () => Array.from({ length: 3 + below(3) }, (_, place) => wordAt(place));

  const patterns = new Set();
  while (patterns.size < size) {
    const pattern = words();
    if (patterns.size % 3 === 1) {
      // A `*`, a `#` at the end or anywhere, or both. With two `#`, qlobber would report a binding twice.
      const shape = below(4);
      if (shape < 2) pattern[below(pattern.length)] = "*";
      if (shape > 0) pattern[shape === 3 ? below(pattern.length) : pattern.length - 1] = "#";
    }
    patterns.add(pattern.join("."));
  }

  const list = [...patterns];
  const fill = (word, place) => {
    if (word === "#") return Array.from({ length: below(3) }, (_, more) => wordAt(place + more));
    return word === "*" ? wordAt(place) : word;
  };
  // Three keys in four are made to fit some binding, and the rest are left to chance.
  const key = () => (below(4) > 0 ? list[below(size)].split(".").flatMap(fill) : words()).join(".");
  return { patterns: list, keys: Array.from({ length: keyCount }, key) };
}
