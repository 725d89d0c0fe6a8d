# Records a corpus in shards, each on a runner of its own, and merges them into one store.
# To change the number of shards, change the list under `matrix`.
# This file belongs in .github/workflows/.
name: ruletrace shards

on:
  workflow_dispatch:

permissions:
  contents: read

env:
  # Fill in a git URL of ruletrace, and if you like one of its tags or branches.
  RULETRACE_REPOSITORY: ""
  RULETRACE_REF: ""

jobs:
  record:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          submodules: recursive

      - name: Fetch ruletrace
        id: fetch
        run: |
          : "${RULETRACE_REPOSITORY:?set this to a git URL of ruletrace, at the top of the workflow}"
          git clone --quiet --depth 1 ${RULETRACE_REF:+--branch "$RULETRACE_REF"} \
            -- "$RULETRACE_REPOSITORY" "$RUNNER_TEMP/ruletrace-source"
          commit=$(git -C "$RUNNER_TEMP/ruletrace-source" rev-parse HEAD)
          echo "key=ruletrace-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$commit" >>"$GITHUB_OUTPUT"

      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/ruletrace
          key: ${{ steps.fetch.outputs.key }}

      - name: Install ruletrace
        run: |
          "$RUNNER_TEMP/ruletrace-source/tools/package/install" "$RUNNER_TEMP/ruletrace"
          echo "$RUNNER_TEMP/ruletrace/bin" >>"$GITHUB_PATH"

      # Add the steps that your engine needs here, such as `npm ci`, `pip install -e .` or `make`.

      - name: Record one shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          ruletrace record --shard "$SHARD/$SHARDS" --db "shards/shard-$SHARD.db"

      # A shard in which a scenario crashed fails its job, but is whole and can be merged.
      - uses: actions/upload-artifact@v7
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
      - name: Fetch ruletrace
        id: fetch
        run: |
          : "${RULETRACE_REPOSITORY:?set this to a git URL of ruletrace, at the top of the workflow}"
          git clone --quiet --depth 1 ${RULETRACE_REF:+--branch "$RULETRACE_REF"} \
            -- "$RULETRACE_REPOSITORY" "$RUNNER_TEMP/ruletrace-source"
          commit=$(git -C "$RUNNER_TEMP/ruletrace-source" rev-parse HEAD)
          echo "key=ruletrace-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$commit" >>"$GITHUB_OUTPUT"

      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/ruletrace
          key: ${{ steps.fetch.outputs.key }}

      - name: Install ruletrace
        run: |
          "$RUNNER_TEMP/ruletrace-source/tools/package/install" "$RUNNER_TEMP/ruletrace"
          echo "$RUNNER_TEMP/ruletrace/bin" >>"$GITHUB_PATH"

      - uses: actions/download-artifact@v7
        with:
          pattern: ruletrace-shard-*
          path: shards
          merge-multiple: true

      - name: Merge the shards
        run: ruletrace merge shards/shard-*.db --db traces.db

      - uses: actions/upload-artifact@v7
        with:
          name: ruletrace-traces
          path: traces.db
          overwrite: true
