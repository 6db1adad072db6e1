name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: |
            pyproject.toml
            Makefile
      - name: Keep the encoders between runs
        uses: actions/cache@v5
        with:
          path: ~/.cache/huggingface
          key: encoders-${{ hashFiles('replication/data/encoders.toml') }}
      - name: Lint, test, and hold the sample to its recorded effects
        run: .ci/run
      - name: Upload the report
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: report
          path: runs/2*/
          if-no-files-found: warn
