# Holds every change to the golden cases, and compares a pull request with its base branch.
# A pull request that changes behaviour fails, until it is given the label "rules-change".
# With the label "dice-change" it may roll other dice, so long as the odds stay the same.
# This file belongs in .github/workflows/.
name: ruletrace

on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

env:
  # Fill in a git URL of ruletrace, and if you like one of its tags or branches. They stand here
  # because a pull request from a fork gets none of the repository's variables.
  RULETRACE_REPOSITORY: ""
  RULETRACE_REF: ""

jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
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
        id: install
        run: |
          "$RUNNER_TEMP/ruletrace-source/tools/package/install" "$RUNNER_TEMP/ruletrace"
          echo "$RUNNER_TEMP/ruletrace/bin" >>"$GITHUB_PATH"

      # Add the steps that your engine needs here, such as `npm ci`, `pip install -e .` or `make`.
      # The runner has make, Java, Rust and .NET. Lua needs `sudo apt-get install -y lua5.4`.
      # Godot 3 needs `sudo apt-get update && sudo apt-get install -y godot3-server`, and LÖVE the
      # same with `love`. For Godot 4, unpack it as `godot` on the PATH.
      # The base branch is built apart from these, by `build` in ruletrace.yaml.

      - name: Check the golden cases
        run: |
          mkdir -p ruletrace-report
          ruletrace check --markdown "$GITHUB_STEP_SUMMARY" \
            --junit ruletrace-report/check.xml --html ruletrace-report/check.html

      - name: Compare with the base branch
        if: >-
          !cancelled() && steps.install.outcome == 'success' && github.event_name == 'pull_request'
        env:
          INTENDED: ${{ contains(github.event.pull_request.labels.*.name, 'rules-change') }}
          BY_ODDS: ${{ contains(github.event.pull_request.labels.*.name, 'dice-change') || '' }}
        run: |
          # What is checked out is the request merged into its base, so that is the first parent.
          base=$(git rev-parse --verify "$GITHUB_SHA^1")
          files=$(git ls-tree -r --full-tree --name-only "$base")
          if ! grep -Eiq '(^|/)ruletrace[.]ya?ml"?$' <<<"$files"; then
            echo "::warning::The base has no project file yet, so there is nothing to compare with."
            exit 0
          fi
          mkdir -p ruletrace-report
          ruletrace diff "git:$base" ${BY_ODDS:+--by-odds} --markdown "$GITHUB_STEP_SUMMARY" \
            --junit ruletrace-report/diff.xml --html ruletrace-report/diff.html || status=$?
          if [ "${status:=0}" = 1 ] && [ "$INTENDED" = true ]; then status=0; fi
          exit "$status"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ruletrace-report
          path: ruletrace-report/
