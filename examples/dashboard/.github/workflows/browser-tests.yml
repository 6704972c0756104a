name: Browser tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  replay:
    runs-on: ubuntu-latest # It comes with Chrome.
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - name: Install cdp-engine
        env:
          SOURCE: ${{ vars.CDP_ENGINE_SOURCE }}
        run: pip install "${SOURCE:?Set the variable CDP_ENGINE_SOURCE to a git+ URL or the path of a wheel}"
      - name: Start the app
        run: |
          python -m http.server 8000 --bind 127.0.0.1 --directory app >app.log 2>&1 &
          curl --silent --fail --retry 10 --retry-connrefused --retry-delay 1 --output /dev/null http://127.0.0.1:8000/
      - name: Replay
        run: >-
          cdp-engine replay tests/*.json --shard ${{ matrix.shard }}/3 --repeat 3
          --junit results/junit.xml --output-dir results
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.shard }}
          path: results
          retention-days: 7
