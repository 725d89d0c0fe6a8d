# Holds every change to the golden cases, and compares a merge request with where it branched off.
# A merge request that changes behaviour fails, until it is given the label "rules-change".
#
# Copy this into .gitlab-ci.yml, or include it from there. Set the CI/CD variable
# RULETRACE_REPOSITORY to a git URL of ruletrace, and if you like RULETRACE_REF to one of its tags
# or branches.

.ruletrace:
  stage: test
  # Any image with apt, git and what the engine needs, such as python:3-bookworm or node:bookworm.
  image: buildpack-deps:bookworm
  variables:
    GIT_DEPTH: "0"
    # Starts the engine from the top of a fresh checkout, and builds it first if it must.
    ENGINE: make -s engine >&2 && exec ./engine
  before_script:
    - |
      : "${RULETRACE_REPOSITORY:?set this CI variable to a git URL of ruletrace}"
      tool=$(mktemp -d)
      git clone --quiet --depth 1 ${RULETRACE_REF:+--branch "$RULETRACE_REF"} \
        -- "$RULETRACE_REPOSITORY" "$tool"
      "$tool/tools/setup" build
      cmake -S "$tool" -B "$tool/build"
      cmake --build "$tool/build" --parallel "$(nproc)"
      cmake --install "$tool/build" --prefix "$tool/installed"
      export PATH="$tool/installed/bin:$PATH"
  artifacts:
    when: always
    paths: [ruletrace-report/]
    reports:
      junit: ruletrace-report/*.xml

ruletrace-check:
  extends: .ruletrace
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  artifacts:
    expose_as: golden cases
  script:
    - |
      mkdir -p ruletrace-report
      ruletrace check -e "$ENGINE" --markdown ruletrace-report/check.md \
        --junit ruletrace-report/check.xml --html ruletrace-report/check.html

ruletrace-diff:
  extends: .ruletrace
  rules:
    - if: $CI_MERGE_REQUEST_LABELS =~ /(^|,)rules-change(,|$)/
      variables: {INTENDED: "true"}
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  artifacts:
    expose_as: changes in behaviour
  script:
    - |
      mkdir -p ruletrace-report
      BASE=$(mktemp -d) && export BASE
      git worktree add --quiet --detach "$BASE" "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      if [ ! -f "$BASE/ruletrace.yaml" ]; then
        echo "The base branch has no ruletrace.yaml yet, so there is nothing to compare with."
        exit 0
      fi
      status=0
      ruletrace diff "cd \"\$BASE\" && $ENGINE" "$ENGINE" --markdown ruletrace-report/diff.md \
        --junit ruletrace-report/diff.xml --html ruletrace-report/diff.html || status=$?
      if [ "$status" = 1 ] && [ "${INTENDED:-}" = true ]; then status=0; fi
      exit "$status"
