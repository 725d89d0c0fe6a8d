# Records a corpus in shards, each on a runner of its own, and merges them into one store.
# To change the number of shards, change the list under `matrix`.
#
# This file belongs in .github/workflows/. Set the repository variable RULETRACE_REPOSITORY to a
# git URL of ruletrace, and if you like RULETRACE_REF to one of its tags or branches.
name: ruletrace shards

on:
  workflow_dispatch:

permissions:
  contents: read

env:
  # Starts the engine from the top of a fresh checkout, and builds it first if it must.
  ENGINE: make -s engine >&2 && exec ./engine

jobs:
  record:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4

      - name: Install ruletrace
        env:
          RULETRACE_REPOSITORY: ${{ vars.RULETRACE_REPOSITORY }}
          RULETRACE_REF: ${{ vars.RULETRACE_REF }}
        run: |
          : "${RULETRACE_REPOSITORY:?set this CI variable to a git URL of ruletrace}"
          cd "$RUNNER_TEMP"
          git clone --quiet --depth 1 ${RULETRACE_REF:+--branch "$RULETRACE_REF"} \
            -- "$RULETRACE_REPOSITORY" ruletrace
          cd ruletrace
          tools/setup build
          cmake -S . -B build
          cmake --build build --parallel "$(nproc)"
          cmake --install build --prefix "$PWD/installed"
          echo "$PWD/installed/bin" >>"$GITHUB_PATH"

      - name: Record one shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          ruletrace record -e "$ENGINE" --shard "$SHARD/$SHARDS" --db "shards/shard-$SHARD.db"

      # A shard in which a scenario crashed fails its job, but is whole and can be merged.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ruletrace-shard-${{ matrix.shard }}
          path: shards/
          overwrite: true
          retention-days: 7

  merge:
    needs: record
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - name: Install ruletrace
        env:
          RULETRACE_REPOSITORY: ${{ vars.RULETRACE_REPOSITORY }}
          RULETRACE_REF: ${{ vars.RULETRACE_REF }}
        run: |
          : "${RULETRACE_REPOSITORY:?set this CI variable to a git URL of ruletrace}"
          cd "$RUNNER_TEMP"
          git clone --quiet --depth 1 ${RULETRACE_REF:+--branch "$RULETRACE_REF"} \
            -- "$RULETRACE_REPOSITORY" ruletrace
          cd ruletrace
          tools/setup build
          cmake -S . -B build
          cmake --build build --parallel "$(nproc)"
          cmake --install build --prefix "$PWD/installed"
          echo "$PWD/installed/bin" >>"$GITHUB_PATH"

      - uses: actions/download-artifact@v4
        with:
          pattern: ruletrace-shard-*
          path: shards
          merge-multiple: true

      - name: Merge the shards
        run: ruletrace merge shards/shard-*.db --db traces.db

      - uses: actions/upload-artifact@v4
        with:
          name: ruletrace-traces
          path: traces.db
          overwrite: true
