# GitLab CI jobs that check the runs in four shards, then merge the results. With few runs, one `rescore check` will do.
# Any failed rule fails the build. Once you commit a baseline (`rescore check --save baseline.json`), only regressions do.
default:
  image: golang:1.26
  before_script:
    - go install github.com/rescore/rescore/cmd/rescore@latest # pin a version for stable verdicts

score:
  parallel: 4
  script:
    # A shard need only save its results. The next job decides, and refuses to if a shard is missing.
    - rescore check --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --save "shard-$CI_NODE_INDEX.json" || test -f "shard-$CI_NODE_INDEX.json"
  artifacts:
    paths: [shard-*.json]

gate:
  needs: [score]
  script:
    - rescore test --allow-empty
    - rescore check $(printf -- '--results %s ' shard-*.json) $(test -f baseline.json && echo --baseline baseline.json) --format junit -o junit.xml
  artifacts:
    when: always
    reports:
      junit: junit.xml
