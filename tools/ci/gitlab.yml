# Holds every change to the golden cases, and compares a merge request with its base.
# A merge request that changes behaviour fails, until it is given the label "rules-change".
# With the label "dice-change" it may roll other dice, so long as the odds stay the same.
# Copy this into .gitlab-ci.yml, or include it from there.

# Without these rules, a merge request's pipeline would hold the jobs below and none of your own.
# With them it holds every job that has no rules, and stands in for the branch's pipeline.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

.ruletrace:
  stage: test
  # Any image with apt, git and what the engine needs, such as python:3-bookworm or node:bookworm.
  # The Java and C# starters need make too, and the Lua starter needs the package lua5.4.
  # The GDScript starter needs the package godot3-server, or Godot 4 as `godot` on the PATH.
  image: buildpack-deps:bookworm
  variables:
    # Fill in a git URL of ruletrace, and if you like one of its tags or branches. They stand here
    # because a fork's pipeline gets none of the project's variables.
    RULETRACE_REPOSITORY: ""
    RULETRACE_REF: ""
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
  cache:
    key: ruletrace
    paths: [.ruletrace/installed/]
    when: always
  before_script:
    - |
      : "${RULETRACE_REPOSITORY:?set this to a git URL of ruletrace, in the variables of .ruletrace}"
      source=$(mktemp -d)
      git clone --quiet --depth 1 ${RULETRACE_REF:+--branch "$RULETRACE_REF"} \
        -- "$RULETRACE_REPOSITORY" "$source"
      "$source/tools/package/install" .ruletrace/installed
      export PATH="$PWD/.ruletrace/installed/bin:$PATH"
    # Add the commands that your engine needs here, such as `npm ci`, `pip install -e .` or `make`.
    # The base is built apart from these, by `build` in ruletrace.yaml.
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
      ruletrace check --markdown ruletrace-report/check.md \
        --junit ruletrace-report/check.xml --html ruletrace-report/check.html

ruletrace-diff:
  extends: .ruletrace
  rules:
    - if: $CI_MERGE_REQUEST_LABELS =~ /(^|,)rules-change(,|$)/
      variables: {INTENDED: "true"}
    - if: $CI_MERGE_REQUEST_LABELS =~ /(^|,)dice-change(,|$)/
      variables: {BY_ODDS: "true"}
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  artifacts:
    expose_as: changes in behaviour
  script:
    - |
      # The first is set if what is checked out is the request merged into its target.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
      files=$(git ls-tree -r --full-tree --name-only "$base")
      if ! grep -Eiq '(^|/)ruletrace[.]ya?ml"?$' <<<"$files"; then
        echo "The base has no project file yet, so there is nothing to compare with."
        exit 0
      fi
      mkdir -p ruletrace-report
      ruletrace diff "git:$base" ${BY_ODDS:+--by-odds} --markdown ruletrace-report/diff.md \
        --junit ruletrace-report/diff.xml --html ruletrace-report/diff.html || status=$?
      if [ "${status:=0}" = 1 ] && [ "${INTENDED:-}" = true ]; then status=0; fi
      exit "$status"
