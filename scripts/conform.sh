# Runs tests/conform against a throw-away RabbitMQ that listens on 127.0.0.1 only.
# shellcheck shell=bash disable=SC2154

# Ports of its own, so that it can run beside a broker that is in real use.
export CONFORM_AMQP_PORT=5674 CONFORM_HTTP_PORT=15674

# Installs it, and gives it a home with these plugins. The shell's end removes that.
set_up_rabbitmq() {
  have micromamba || die "Please install micromamba, which fetches RabbitMQ from conda-forge, then try again"
  conda_install rabbitmq rabbitmq-server=4.2.5
  PATH=$cache/rabbitmq/lib/rabbitmq/sbin:$PATH
  rabbitmq_home=$(mktemp -d)
  echo "[$1]." >"$rabbitmq_home/plugins"
  cat >"$rabbitmq_home/rabbitmq.conf" <<CONF
listeners.tcp.1 = 127.0.0.1:$CONFORM_AMQP_PORT
management.tcp.ip = 127.0.0.1
management.tcp.port = $CONFORM_HTTP_PORT
distribution.listener.interface = 127.0.0.1
CONF
  export LC_ALL=C.UTF-8 ERL_EPMD_ADDRESS=127.0.0.1 ERL_EPMD_PORT=4371
  export RABBITMQ_NODENAME=conform@localhost RABBITMQ_DIST_PORT=25674
  export RABBITMQ_CONFIG_FILE=$rabbitmq_home/rabbitmq.conf RABBITMQ_ENABLED_PLUGINS_FILE=$rabbitmq_home/plugins
  export RABBITMQ_MNESIA_BASE=$rabbitmq_home/data RABBITMQ_LOG_BASE=$rabbitmq_home/log
  export ERL_CRASH_DUMP=$rabbitmq_home/erl_crash.dump
  export RABBITMQ_CTL_ERL_ARGS='-kernel inet_dist_use_interface {127,0,0,1}'
  trap stop_rabbitmq EXIT
}

start_rabbitmq() {
  set_up_rabbitmq rabbitmq_management,rabbitmq_federation,rabbitmq_shovel,rabbitmq_consistent_hash_exchange
  say "Starting RabbitMQ"
  HOME=$rabbitmq_home rabbitmq-server >"$rabbitmq_home/output" 2>&1 </dev/null &
  rabbitmq_pid=$!
  until grep -q 'completed with' "$rabbitmq_home/output"; do
    kill -0 "$rabbitmq_pid" 2>/dev/null || die "RabbitMQ did not start: $(tail -n 20 "$rabbitmq_home/output")"
    sleep 0.5
  done
}

stop_rabbitmq() {
  say "Stopping RabbitMQ"
  if kill "${rabbitmq_pid:-}" 2>/dev/null; then wait "$rabbitmq_pid" || true; fi
  epmd -kill >/dev/null || true
  rm -rf "$rabbitmq_home"
}

# What the exported programs need, and the linter for those in Python.
need_clients() {
  export CONFORM_CLIENTS=$cache/clients
  local jars=/usr/share/java
  have javac || apt_install default-jdk-headless
  [[ -f $jars/amqp-client.jar && -f $jars/slf4j-nop.jar ]] || apt_install librabbitmq-client-java libslf4j-java
  python3 -m pip --version &>/dev/null || conda_install python python pip
  have npm || conda_install node nodejs
  if [[ ! -f $CONFORM_CLIENTS/.complete ]]; then
    say "Installing pika and ruff from PyPI, and amqplib from npm"
    python3 -m pip install --quiet --upgrade --target "$CONFORM_CLIENTS/python" pika ruff
    npm install --prefix "$CONFORM_CLIENTS" --no-audit --no-fund --loglevel error amqplib
    touch "$CONFORM_CLIENTS/.complete"
  fi
  export CLASSPATH=$jars/amqp-client.jar:$jars/slf4j-api.jar:$jars/slf4j-nop.jar
  export PYTHONPATH=$CONFORM_CLIENTS/python
  PATH=$PATH:$PYTHONPATH/bin
}

conform() {
  need_rust
  # This builds the tool and checks the arguments before anything is installed or started.
  cargo test --locked --quiet --test conform -- --check-arguments "$@"
  [[ " $* " == *" --help "* || " $* " == *" -h "* ]] && return
  [[ " $* " == *" record"* || " $* " == *" --seed"* ]] || need_clients
  start_rabbitmq
  # Erlang keeps the cookie that admits rabbitmqctl in the home folder.
  CONFORM_HOME=$rabbitmq_home cargo test --locked --quiet --test conform -- "$@"
}
