/**
 * Prints one figure, as `scripts/bench.sh` reads it.
 * @param {string} what
 * @param {string} ours
 * @param {string} baseline
 * @param {string} result
 * @param {string} target
 * @param {boolean} isMet
 */
export function report(what, ours, baseline, result, target, isMet) {
  console.log([what, ours, baseline, result, target, isMet ? "met" : "MISSED"].join("\t"));
}
