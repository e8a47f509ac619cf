# GitLab CI jobs that score in four shards, then merge them and gate. For a small archive, one `rescore check` will do.
# Every failure gates until you commit a baseline, made with `rescore check --save baseline.json`. Then only regressions do.
default:
  image: golang:1.26
  before_script:
    - go install github.com/rescore/rescore/cmd/rescore@latest # pin a version for stable verdicts

score:
  parallel: 4
  script:
    # The merge gates. A shard that saved nothing is missed there.
    - rescore check --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --save "shard-$CI_NODE_INDEX.json" || test -f "shard-$CI_NODE_INDEX.json"
  artifacts:
    paths: [shard-*.json]

gate:
  needs: [score]
  script:
    - rescore test # leave this out if no rule has examples
    - rescore check $(printf -- '--results %s ' shard-*.json) $(test -f baseline.json && echo --baseline baseline.json) --format junit -o junit.xml
  artifacts:
    when: always
    reports:
      junit: junit.xml
