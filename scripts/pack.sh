#!/usr/bin/env bash
# Usage: scripts/pack.sh DIST
# Turns what Trunk built into a release, in place: index.html, service-worker.js, and a folder named after
# its contents that holds all the rest. No cache can then mix two releases. See docs/hosting.md.
set -euo pipefail
export LC_ALL=C

policy="default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
connect-src 'self'; base-uri 'none'; form-action 'none'"

worker=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/src/worker/service-worker.js
dist=$(cd "${1:?Usage: scripts/pack.sh DIST}" && pwd)
if [[ ! -f $dist/start.js ]]; then
  echo "$dist is not fresh from Trunk: it has no start.js" >&2
  exit 1
fi
site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
files=$site/files
cd "$dist"

minify() { esbuild --bundle --minify --charset=utf8 --log-level=warning "$@"; }

# Each function that a wasm file imports has a long name with 16 random digits, there and in its script. A number
# does as well, and compresses. Padded to the same length, it leaves the wasm's layout as it is.
number_imports() {
  perl -0777 -pi -e 's/__wbg_\w+?_[0-9a-f]{16}/$new{$&} ||= sprintf "_%0*d", length($&) - 1, $count++/ge' "$@"
}

# As the members of a JSON object.
digests() {
  local file
  find . -type f | sort | while read -r file; do
    printf '"%s":"sha256-%s",' "${file#./}" "$(openssl dgst -sha256 -binary "$file" | openssl base64)"
  done
}

# Without comments and indentation, and with the policy.
page() {
  sed -e 's/^ *//' -e '/^<!--.*-->$/d' -e '/^$/d' \
    -e "s|^<meta charset.*|&<meta http-equiv=\"Content-Security-Policy\" content=\"$policy\" />|" index.html
}

mkdir -p "$files/styles"
for wasm in *_bg.wasm; do number_imports "${wasm%_bg.wasm}.js" "$wasm"; done
cp -R lessons ./*_bg.wasm "$files"
cp styles/icon.svg "$files/styles"
minify --outdir="$files" --format=esm start.js web-*.js
minify --outdir="$files" --format=iife boot.js
minify --outdir="$files/styles" styles/web*.css

listed=$(cd "$files" && digests)
folder=release-$({ page && cat "$worker" && echo "$listed"; } | openssl dgst -sha256 -r | cut -c 1-12)
mv "$files" "$site/$folder"
page | sed "s|\"\./|\"./$folder/|g" >"$site/index.html"
minify --define:self.RELEASE="{\"folder\":\"./$folder/\",\"files\":{${listed%,}}}" "$worker" >"$site/service-worker.js"

rm -rf "${dist:?}"/*
mv "$site"/* "$dist"
