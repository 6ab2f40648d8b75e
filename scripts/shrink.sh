#!/usr/bin/env bash
# Usage: scripts/shrink.sh FILE
# Makes the page's wasm as small as it gets under gzip, in place. See "The size of the download" in docs/development.md.
set -euo pipefail

wasm=${1:?Usage: scripts/shrink.sh FILE}
node "$(dirname "${BASH_SOURCE[0]}")/order-functions.js" "$wasm"
# The passes that are left out make the file smaller, but take away the repeats that gzip lives on.
wasm-opt -Oz --one-caller-inline-max-function-size=0 \
  --skip-pass=merge-similar-functions --skip-pass=local-cse --skip-pass=memory-packing \
  --low-memory-unused --strip-producers --reorder-functions-by-name "$wasm" --output "$wasm"
