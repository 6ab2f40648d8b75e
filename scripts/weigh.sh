#!/usr/bin/env bash
# Usage: scripts/weigh.sh DIST
# Lists what a page of a release downloads, with each file's bytes gzipped, and fails above either budget.
# tests/e2e/download.spec.js holds the list to what a browser asks for.
set -euo pipefail

paint_budget=30000
whole_budget=1500000

cd "${1:?Usage: scripts/weigh.sh DIST}"
named=$(grep -oE '(src|href)="\./release-[^"]+"' index.html | cut -d '"' -f 2 | sort -u) || {
  echo "$1/index.html names no files of a release" >&2
  exit 2
}

paint=0 whole=0
for file in ./index.html $named; do
  bytes=$(gzip <"$file" | wc -c)
  printf '%8d  %s\n' "$bytes" "${file#./}"
  whole=$((whole + bytes))
  # Only these hold up the first paint.
  case $file in *.html | *.css | */boot.js) paint=$((paint + bytes)) ;; esac
done
printf '%8d  bytes gzipped to the first paint, of %d allowed\n' "$paint" "$paint_budget"
printf '%8d  bytes gzipped in all, of %d allowed\n' "$whole" "$whole_budget"
((paint <= paint_budget && whole <= whole_budget))
