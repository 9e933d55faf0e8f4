name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Every check, as on a developer's machine.
  linux:
    runs-on: ubuntu-latest
    container: python:3.12-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: bash .ci/run

  # Marking, from the installed kit, on the systems that teachers' laptops have.
  marking:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.10", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install . pytest hypothesis
      - run: rm -r cogito_edu
      - run: >-
          python -m pytest -o addopts= --import-mode=importlib
          tests/grading/test_every_system.py tests/grading/test_right_student.py
          tests/grading/test_feedback_zip.py tests/windows tests/sandbox
