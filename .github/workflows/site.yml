# Tests every change, and publishes main to GitHub Pages. Set the repository's Pages source to "GitHub Actions".
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions: {}

# One run of a branch at a time, so that an older site never replaces a newer one.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    # It has Chrome, Firefox, their drivers, Node.js and ShellCheck.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    env:
      CARGO_INCREMENTAL: "0"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      # With it ./dev installs the Rust that the size budget is measured with, whatever the runner's is.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none

      - name: Cache the tools
        uses: actions/cache@v5
        with:
          path: |
            ~/.cache/amqp-lab/*
            !~/.cache/amqp-lab/target
            ~/.npm
          key: tools-ubuntu-24.04-${{ hashFiles('scripts/tools.sh') }}-${{ hashFiles('Cargo.lock', 'package-lock.json') }}
          restore-keys: tools-ubuntu-24.04-${{ hashFiles('scripts/tools.sh') }}-

      - name: Cache the compiled dependencies
        uses: actions/cache@v5
        with:
          path: |
            ~/.cache/amqp-lab/target
            ~/.cargo/registry
          key: cargo-ubuntu-24.04-${{ hashFiles('scripts/tools.sh', 'Cargo.toml', 'Cargo.lock') }}

      - name: Install a Chinese font, which the tests of the layout need
        run: sudo apt-get update -qq && sudo apt-get install -y -qq fonts-noto-cjk

      - run: ./dev test
        env:
          # Whatever makes a link's preview needs the whole address of the picture.
          SITE_URL: ${{ vars.SITE_URL || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}

      - name: Keep what the failed tests left
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: test-results
          path: test-results
          if-no-files-found: ignore
          retention-days: 7

      - name: Keep the site that was tested
        if: github.ref == 'refs/heads/main'
        uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
