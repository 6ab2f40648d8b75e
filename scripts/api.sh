# Builds and tests the JavaScript API, and the benchmark that runs in Node.js.
# shellcheck shell=bash

for_api=(--locked --target wasm32-unknown-unknown --no-default-features --features api)

# bind_wasm FILE FOLDER: the wasm as FOLDER/engine_bg.wasm, with the ES module engine.js that loads it.
bind_wasm() {
  wasm-bindgen --target web --no-typescript --remove-name-section --out-name engine --out-dir "$2" \
    "$CARGO_TARGET_DIR/wasm32-unknown-unknown/$1"
}

# Trunk empties dist/, so this comes after it.
build_api() {
  say "Building the JavaScript API"
  cargo rustc "${for_api[@]}" --profile web --lib --crate-type cdylib
  bind_wasm web/amqp_lab.wasm dist/api
  cp src/api/{amqp-lab.js,amqp-lab.d.ts,package.json} dist/api/
}

test_api() {
  say "The JavaScript API in Node.js"
  node --test tests/api/*.test.js
}

# Built as the API is, for size rather than speed.
bench_topic() {
  need_rust
  need_wasm_bindgen
  need_node_packages
  cargo build "${for_api[@]}" --profile web --example topic-router
  bind_wasm web/examples/topic_router.wasm "$CARGO_TARGET_DIR/topic-router"
  node benches/topic/run.js "$CARGO_TARGET_DIR/topic-router"
}
