# A GitHub Actions workflow for a repository that holds rescore.yaml and its recordings.
# Any failed rule fails the build. Once you commit a baseline (`rescore check --save baseline.json`), only regressions do.
name: rescore
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - run: go install github.com/rescore/rescore/cmd/rescore@latest # pin a version for stable verdicts
      - run: rescore test --allow-empty
      - name: Gate
        run: rescore check $(test -f baseline.json && echo --baseline baseline.json) --save results.json --format markdown >>"$GITHUB_STEP_SUMMARY"
      - name: Keep the results
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results.json
