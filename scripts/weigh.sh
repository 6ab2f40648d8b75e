#!/usr/bin/env bash
# Usage: scripts/weigh.sh DIST
# Lists what the first page of a release downloads, with each file's bytes gzipped, and fails above the budget.
# tests/e2e/first-page.spec.js holds the list to what a browser asks for.
set -euo pipefail

budget=450000

cd "${1:?Usage: scripts/weigh.sh DIST}"
named=$(grep -oE '(src|href)="\./release-[^"]+"' index.html | cut -d '"' -f 2 | sort -u) || {
  echo "$1/index.html names no files of a release" >&2
  exit 2
}

total=0
for file in ./index.html $named; do
  bytes=$(gzip <"$file" | wc -c)
  printf '%8d  %s\n' "$bytes" "${file#./}"
  total=$((total + bytes))
done
printf '%8d  bytes gzipped in all, of %d allowed\n' "$total" "$budget"
((total <= budget))
