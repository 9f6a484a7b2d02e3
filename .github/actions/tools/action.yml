name: Tools
description: Provides micromamba, with which ./dev installs the rest, and keeps what it installed between runs.

runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
    - uses: actions/cache@v5
      with:
        path: ~/.cache/setwise
        key: tools-${{ github.workflow }}-${{ hashFiles('environment.yml', 'Cargo.lock') }}
        restore-keys: tools-${{ github.workflow }}-
