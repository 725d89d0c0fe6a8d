# Holds every change to the golden cases, and compares a pull request with its base branch.
# A pull request that changes behaviour fails, until it is given the label "rules-change".
#
# This file belongs in .github/workflows/. Set the repository variable RULETRACE_REPOSITORY to a
# git URL of ruletrace, and if you like RULETRACE_REF to one of its tags or branches.
name: ruletrace

on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

env:
  # Starts the engine from the top of a fresh checkout, and builds it first if it must.
  ENGINE: make -s engine >&2 && exec ./engine

jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      - name: Install ruletrace
        id: install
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

      - name: Check the golden cases
        run: |
          mkdir -p ruletrace-report
          ruletrace check -e "$ENGINE" --markdown "$GITHUB_STEP_SUMMARY" \
            --junit ruletrace-report/check.xml --html ruletrace-report/check.html

      - name: Compare with the base branch
        if: >-
          !cancelled() && steps.install.outcome == 'success' && github.event_name == 'pull_request'
        env:
          BASE_COMMIT: ${{ github.event.pull_request.base.sha }}
          INTENDED: ${{ contains(github.event.pull_request.labels.*.name, 'rules-change') }}
        run: |
          mkdir -p ruletrace-report
          export BASE="$RUNNER_TEMP/base"
          git worktree add --quiet --detach "$BASE" "$BASE_COMMIT"
          if [ ! -f "$BASE/ruletrace.yaml" ]; then
            echo "The base branch has no ruletrace.yaml yet, so there is nothing to compare with."
            exit 0
          fi
          status=0
          ruletrace diff "cd \"\$BASE\" && $ENGINE" "$ENGINE" --markdown "$GITHUB_STEP_SUMMARY" \
            --junit ruletrace-report/diff.xml --html ruletrace-report/diff.html || status=$?
          if [ "$status" = 1 ] && [ "$INTENDED" = true ]; then status=0; fi
          exit "$status"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ruletrace-report
          path: ruletrace-report/
