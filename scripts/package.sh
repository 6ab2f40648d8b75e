# Checks that `cargo install` works from the archive that `cargo package` makes.
# shellcheck shell=bash

test_package() (
  say "The command, installed from its package"
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  cargo package --quiet --locked --allow-dirty --no-verify --target-dir "$folder"
  mkdir "$folder/source"
  # With the archive's own dates, Cargo would take what it has in its cache to be newer.
  tar -xmf "$folder"/package/*.crate --strip-components 1 -C "$folder/source"
  cargo install --quiet --locked --debug --path "$folder/source" --root "$folder"
  rm -r "$folder/source"
  cd "$folder" || exit
  for pattern in simple work pubsub routing topic rpc; do
    narration=$(bin/amqp-lab --lang en run "$pattern")
    [[ $narration == *receives* ]] || die "The installed command delivers nothing in $pattern"
  done
)
