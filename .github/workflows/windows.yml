name: Windows

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - name: Keep the line ends of the frozen test files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: astral-sh/setup-uv@v6
      - run: uv run mkdocs build --strict
      - run: uv run yamaa-docs build benchmarks studies --out "${{ runner.temp }}/site"
      - run: uv run pytest
