# docs/publishing.md describes this workflow, and tests/scorecard/test_nightly.py runs its commands.
name: Nightly

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: nightly

defaults:
  run:
    shell: bash

jobs:
  plan:
    name: List the targets
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    outputs:
      targets: ${{ steps.list.outputs.targets }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          enable-cache: false
      - name: Install memsuite
        run: uv tool install --python 3.11 --constraints requirements/runtime.txt .
      - name: List the targets
        id: list
        run: |
          memsuite list targets --names > targets.json
          echo "targets=$(cat targets.json)" >> "$GITHUB_OUTPUT"
      # A lone artifact is unpacked without its folder, and the folder says whose it is. With this
      # one, a job's artifact is never alone.
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: targets
          path: targets.json
          overwrite: true

  # The only job that runs a store's code. It has no secret, no write permission and no cache.
  measure:
    name: Measure ${{ matrix.target }}
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        target: ${{ fromJSON(needs.plan.outputs.targets) }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          enable-cache: false
      - name: Install memsuite
        run: uv tool install --python 3.11 --constraints requirements/runtime.txt .
      - name: Install the target's system packages
        run: |
          memsuite scorecard "$TARGET" --system-packages > "$RUNNER_TEMP/packages"
          # No target file can name pgvector's package, whose name holds this runner's PostgreSQL.
          if grep -qw postgresql "$RUNNER_TEMP/packages"; then
            echo postgresql-16-pgvector >> "$RUNNER_TEMP/packages"
          fi
          if grep -q . "$RUNNER_TEMP/packages"; then
            sudo apt-get update
            xargs sudo apt-get install --yes --no-install-recommends < "$RUNNER_TEMP/packages"
          fi
      - name: Measure the pin, the history and the newest release
        run: memsuite scorecard "$TARGET" --newest --jobs 2 --output "$RUNNER_TEMP/results.json"
      # After a failed install the file holds the reason.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: row-${{ matrix.target }}
          path: ${{ runner.temp }}/results.json
          overwrite: true
          retention-days: 7

  publish:
    name: Merge, render, commit and sign
    needs: [plan, measure]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # to push the new results
    outputs:
      site: site-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          enable-cache: false
      - name: Install memsuite
        run: uv tool install --python 3.11 --constraints requirements/runtime.txt .
      # Outside the checkout, and each into a folder of its own, so that none replaces a file.
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: ${{ runner.temp }}/handed-in
      - name: Validate and merge
        run: |
          cp results/scorecard.json "$RUNNER_TEMP/last.json"
          memsuite merge "$RUNNER_TEMP/last.json" --handed-in "$RUNNER_TEMP/handed-in" \
            --output results/scorecard.json
      - name: Say what changed
        run: memsuite diff "$RUNNER_TEMP/last.json" results/scorecard.json --summary "$GITHUB_STEP_SUMMARY"
      - name: Render
        run: memsuite render --repository "$GITHUB_REPOSITORY"
      - name: Commit, if anything changed
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add --all results README.md docs
          if ! git diff --cached --quiet; then
            git -c user.name='github-actions[bot]' \
              -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --message 'Update the scorecard'
            git -c credential.helper='!gh auth git-credential' push origin "HEAD:$GITHUB_REF"
          fi
      - name: Sign
        env:
          MEMSUITE_SIGNING_KEY: ${{ secrets.MEMSUITE_SIGNING_KEY }}
        run: |
          cp -R docs/site "$RUNNER_TEMP/site"
          cp results/scorecard.json "$RUNNER_TEMP/site/"
          memsuite sign "$RUNNER_TEMP/site/scorecard.json" --public-key "$RUNNER_TEMP/site/public-key.pem"
      # The name is new in each attempt, since an artifact cannot be replaced here.
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          name: site-${{ github.run_attempt }}
          path: ${{ runner.temp }}/site

  # A push with the job's token starts no Pages build, so the site is deployed from here.
  deploy:
    name: Deploy the site
    needs: publish
    if: ${{ !cancelled() && needs.publish.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write # to deploy
      id-token: write # to prove to Pages where the deployment comes from
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
        with:
          artifact_name: ${{ needs.publish.outputs.site }}
