#!/usr/bin/env bash
# Usage: [SITE_URL=https://example.org/lab/] scripts/pack.sh DIST
# Turns what Trunk built into a release, in place: index.html, service-worker.js, preview.png, and a folder
# named after its contents that holds all the rest. No cache can then mix two releases. See docs/hosting.md.
set -euo pipefail
export LC_ALL=C

policy="default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
connect-src 'self'; base-uri 'none'; form-action 'none'"

worker=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/src/js/worker/service-worker.js
dist=$(cd "${1:?Usage: scripts/pack.sh DIST}" && pwd)
if [[ ! -f $dist/start.js ]]; then
  echo "$dist is not fresh from Trunk: it has no start.js" >&2
  exit 1
fi
# Nothing that would mean something to HTML or to sed.
address='^https?://[][A-Za-z0-9._~:/%@+=,-]+$'
if [[ -n ${SITE_URL:-} && ! $SITE_URL =~ $address ]]; then
  echo "SITE_URL must be the site's address, such as https://example.org/lab/, and not $SITE_URL" >&2
  exit 1
fi
preview=${SITE_URL:+${SITE_URL%/}/}preview.png
site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
files=$site/files
cd "$dist"

minify() { esbuild --bundle --minify --charset=utf8 --log-level=warning "$@"; }

# As the members of a JSON object.
digests() {
  local file
  find . -type f | sort | while read -r file; do
    printf '"%s":"sha256-%s",' "${file#./}" "$(openssl dgst -sha256 -binary "$file" | openssl base64)"
  done
}

# Without comments and indentation, and with the policy, the preview's address and the size that progress counts up to.
page() {
  sed -e 's/^ *//' -e '/^<!--.*-->$/d' -e '/^$/d' -e "s|<progress|& max=\"$(($(wc -c <web_bg.wasm)))\"|" \
    -e "s|\"preview.png\"|\"$preview\"|" \
    -e "s|^<meta charset.*|&<meta http-equiv=\"Content-Security-Policy\" content=\"$policy\" />|" index.html
}

mkdir -p "$files/styles"
cp -R lessons web_bg.wasm "$files"
cp styles/icon.svg "$files/styles"
cp preview.png "$site"
minify --outdir="$files" --format=esm start.js
minify --outdir="$files" --format=iife boot.js
minify --outdir="$files/styles" --external:icon.svg styles/web.css

listed=$(cd "$files" && digests)
folder=release-$({ page && cat "$worker" && echo "$listed"; } | openssl dgst -sha256 -r | cut -c 1-12)
mv "$files" "$site/$folder"
page | sed "s|\"\./|\"./$folder/|g" >"$site/index.html"
minify --define:self.RELEASE="{\"folder\":\"./$folder/\",\"files\":{${listed%,}}}" "$worker" >"$site/service-worker.js"

rm -rf "${dist:?}"/*
mv "$site"/* "$dist"
