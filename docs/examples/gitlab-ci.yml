# A merge-request gate for .gitlab-ci.yml. Set the CI/CD variable WIDTHLINT_WHEEL to the path or URL
# of a widthlint wheel.
widthlint:
  image: python:3.12
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - pip install "$WIDTHLINT_WHEEL"
  script:
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - widthlint check --diff "$base" --strict --format gitlab > gl-code-quality-report.json || true
    - widthlint check --diff "$base" --strict
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
