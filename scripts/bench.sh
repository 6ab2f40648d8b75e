# Runs the benchmarks of docs/performance.md, one after another, and prints their figures.
# shellcheck shell=bash disable=SC2154

benchmarks=(topic start deliveries latency flood seek import policies shapes memory frames download rest)

# In a subshell, whose end stops the broker.
bench_one() (
  case $1 in
  topic) bench_topic ;;
  start | deliveries | latency)
    set_up_rabbitmq rabbitmq_management
    CONFORM_HOME=$rabbitmq_home cargo bench --locked --quiet --bench serve -- "$1"
    ;;
  flood) cargo bench --locked --quiet --bench serve -- flood dist ;;
  seek | import | memory) cargo bench --locked --quiet --bench scale -- "$1" ;;
  policies | shapes) cargo bench --locked --quiet --bench growth -- "$1" ;;
  *) node "benches/$1.js" ;;
  esac
)

# Each benchmark prints a line for each figure, with tabs between these fields.
show_figures() {
  local what ours baseline result target verdict
  while IFS=$'\t' read -r what ours baseline result target verdict; do
    printf '%s\n  %s, beside %s\n  %-6s  %s (target: %s)\n' "$what" "$ours" "$baseline" "$verdict" "$result" "$target"
  done
}

bench() {
  local name chosen=("$@")
  ((${#chosen[@]})) || chosen=("${benchmarks[@]}")
  for name in "${chosen[@]}"; do
    [[ " ${benchmarks[*]} " == *" $name "* ]] || { say "There is no benchmark $name. Choose among: ${benchmarks[*]}" && exit 2; }
  done
  need_rust
  if [[ ${chosen[*]} =~ flood|frames|download|rest ]]; then
    need_browser
    need_node_packages
    build_site >&2
  fi
  for name in "${chosen[@]}"; do
    if [[ $name =~ start|deliveries|latency ]] && ! have micromamba; then
      say "Leaving out $name: it needs micromamba, to fetch RabbitMQ"
      continue
    fi
    say "Measuring $name"
    bench_one "$name" | show_figures
  done
}
