# Finds or installs the tools that ./dev needs. What is on PATH is used if it is enough.
# shellcheck shell=bash

cache=${AMQP_LAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/amqp-lab}
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target}
mkdir -p "$cache"

# Clones share the build directory and Cargo goes by file times, so it would run what another clone built.
# Every target depends on the library.
if [[ ! $cache/last-clone -ef . ]]; then
  touch src/lib.rs
  ln -sfn "$PWD" "$cache/last-clone"
fi

say() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }
die() { say "$@" && exit 1; }
have() { command -v "$1" >/dev/null; }

# conda_install NAME PACKAGE...: one conda-forge environment in the cache, put first on PATH.
conda_install() {
  local home=$cache/$1
  shift
  if [[ ! -f $home/.complete ]]; then
    say "Installing $* from conda-forge"
    rm -rf "$home"
    micromamba create --yes --quiet --prefix "$home" --override-channels --channel conda-forge "$@"
    touch "$home/.complete"
  fi
  PATH=$home/bin:$PATH
}

# cargo_install NAME ARGUMENT...: one crate's programs in the cache, put first on PATH.
cargo_install() {
  local home=$cache/$1
  shift
  if [[ ! -d $home/bin ]]; then
    say "Building $* (a few minutes, once)"
    env -u CARGO_TARGET_DIR cargo install --root "$home" "$@"
  fi
  PATH=$home/bin:$PATH
}

# apt_install PACKAGE...: for what belongs to the system, such as a browser.
apt_install() {
  have apt-get || die "Please install these, then try again: $*"
  local as_root=()
  [[ $EUID == 0 ]] || as_root=(sudo)
  say "Installing $* with apt"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

rust_is_enough() {
  have cargo && have rustc && cargo clippy --version &>/dev/null && cargo fmt --version &>/dev/null &&
    [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]]
}

need_rust() {
  if rust_is_enough; then
    return
  elif have micromamba; then
    conda_install toolchain rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 trunk binaryen
  elif have rustup; then
    say "Installing the wasm target, clippy and rustfmt with rustup"
    rustup target add wasm32-unknown-unknown
    rustup component add clippy rustfmt
  else
    die "Please install Rust from https://rustup.rs, then try again"
  fi
}

# The command line of wasm-bindgen has to be of exactly the library's version.
wasm_bindgen_version() { sed -n '/^name = "wasm-bindgen"$/{n;s/[^0-9.]//gp;}' Cargo.lock; }

# Trunk downloads a ready one from its makers' releases, which takes seconds where compiling it takes minutes.
trunk_can_fetch_wasm_bindgen() {
  local release
  release=https://github.com/rustwasm/wasm-bindgen/releases/tag/$(wasm_bindgen_version)
  [[ ! -d $cache/wasm-bindgen-$(wasm_bindgen_version)/bin ]] && have curl &&
    curl --fail --silent --head --location --max-time 5 --output /dev/null "$release"
}

need_wasm_bindgen() {
  local version
  version=$(wasm_bindgen_version)
  if ! have wasm-bindgen-test-runner || [[ $(wasm-bindgen --version) != "wasm-bindgen $version"* ]]; then
    cargo_install "wasm-bindgen-$version" wasm-bindgen-cli --version "$version"
  fi
}

need_trunk() {
  need_rust
  have trunk || if have micromamba; then conda_install trunk trunk binaryen; else cargo_install trunk trunk --locked; fi
}

# Debian's and Ubuntu's are too old to sort functions by name.
need_wasm_opt() {
  have wasm-opt || if have micromamba; then conda_install binaryen binaryen; else cargo_install wasm-opt wasm-opt --locked; fi
}

# need_program PROGRAM: one whose package has the same name.
need_program() {
  have "$1" && return
  if have micromamba; then conda_install "$1" "$1"; else apt_install "$1"; fi
}

is_debian() { grep -qsx 'ID=debian' /etc/os-release; }

# Set CHROMIUM and CHROMEDRIVER to use a browser that is not on PATH.
need_browser() {
  if [[ -z ${CHROMIUM:-} ]]; then
    if have google-chrome && have chromedriver; then
      CHROMIUM=$(command -v google-chrome)
    else
      if ! { have chromium && have chromedriver; }; then
        # Ubuntu's package is a snap, which cannot read the tests' files.
        is_debian || die "Please install Chrome or Chromium with its chromedriver, or set CHROMIUM and CHROMEDRIVER"
        apt_install chromium chromium-driver fonts-liberation fonts-noto-cjk
      fi
      CHROMIUM=$(command -v chromium)
    fi
  fi
  CHROMEDRIVER=${CHROMEDRIVER:-$(command -v chromedriver)} || die "Please put chromedriver on PATH, or set CHROMEDRIVER"
  export CHROMIUM CHROMEDRIVER
}

# geckodriver finds Firefox on PATH.
need_firefox() {
  if have firefox && have geckodriver; then
    return
  elif have micromamba; then
    conda_install firefox firefox geckodriver
  else
    have firefox || if is_debian; then apt_install firefox-esr; else apt_install firefox; fi
    have geckodriver || cargo_install geckodriver geckodriver
  fi
}

need_node() {
  have npm || if have micromamba; then conda_install node nodejs; else apt_install nodejs npm; fi
}

need_node_packages() {
  need_node
  if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    say "Installing the linters and Playwright with npm"
    npm ci --no-audit --no-fund --loglevel error
  fi
}
