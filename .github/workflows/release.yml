name: Release

on:
  push:
    tags: ["v1.[0-9]+.[0-9]+"]

permissions: {}

concurrency:
  group: release

jobs:
  release:
    name: Move v1
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: write # to move the tag
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - name: Point v1 at this release, if it is the newest
        env:
          # The job's own token may be refused if a workflow file has changed since the last release.
          # The secret is optional: a token that may write this repository's contents and workflows.
          GH_TOKEN: ${{ secrets.MEMSUITE_RELEASE_TOKEN || github.token }}
        run: |
          if ! grep -qxF "__version__ = \"${GITHUB_REF_NAME#v}\"" memsuite_core/version.py; then
            echo "::error::The tag is not the version in memsuite_core/version.py."
            exit 1
          fi
          newest=$(git tag --list --sort=version:refname | grep -xE 'v1\.[0-9]+\.[0-9]+' | tail -n 1)
          if [ "$newest" != "$GITHUB_REF_NAME" ]; then
            echo "v1 stays where it is: $newest is newer."
            exit 0
          fi
          if ! git -c credential.helper='!gh auth git-credential' push --force origin HEAD:refs/tags/v1; then
            echo "::error::v1 has not moved. If a workflow file has changed, set the secret" \
              "MEMSUITE_RELEASE_TOKEN to a token that may write contents and workflows, and run this job" \
              "again. Or move it yourself: git push --force origin '$GITHUB_REF_NAME^{commit}:refs/tags/v1'"
            exit 1
          fi
