name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "41 4 * * 0" # once a week, with the cases that other runs take in turn

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  tests:
    name: All tests
    runs-on: ubuntu-24.04
    timeout-minutes: ${{ github.event_name == 'schedule' && 180 || 60 }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0 # to see which targets have changed
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11"
      - env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          # A first or a forced push has no base in this history.
          git cat-file -e "$BASE^{commit}" || BASE=HEAD
          set -- --changed-since="$BASE"
          [ "$GITHUB_EVENT_NAME" != schedule ] || set -- "$@" --every-case
          .ci/run "$@"

  self-test:
    name: The Action passes a sound store and fails a bad one
    runs-on: ubuntu-latest # as in the README's workflow: its Python and its Docker are the newest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: sound
        uses: ./ # zizmor: ignore[self-repository] actionlint refuses the newer form
        with:
          target: reference-at-rest
      - id: bad
        uses: ./ # zizmor: ignore[self-repository] actionlint refuses the newer form
        continue-on-error: true
        with:
          target: reference-naive
      - name: The second step failed, and for the right reason
        env:
          SOUND: ${{ steps.sound.outcome }} ${{ steps.sound.outputs.verdict }}
          BAD: ${{ steps.bad.outcome }} ${{ steps.bad.outputs.verdict }} ${{ steps.bad.outputs.exit-code }}
        run: |
          echo "$SOUND; $BAD"
          test "$SOUND" = "success rejected"
          test "$BAD" = "failure accepted 1"
