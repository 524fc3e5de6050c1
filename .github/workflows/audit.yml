# Measures one release on request. It changes no canonical result.
name: Audit

on:
  workflow_dispatch:
    inputs:
      target:
        description: A bundled name, or a target file in this repository
        required: true
      version:
        description: A release other than the pin, or 'latest'
      attacks:
        description: recommended, core, standard, extended, isolation, durability, records, front-door, all, or names and ids
        default: recommended

permissions: {}

jobs:
  audit:
    name: Measure the release
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # A store's code runs here, so there is no secret, no write permission and no cache.
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: memsuite
        uses: ./ # zizmor: ignore[self-repository] actionlint refuses the newer form
        with:
          target: ${{ inputs.target }}
          version: ${{ inputs.version }}
          attacks: ${{ inputs.attacks }}
          fail-on: none
          withhold: true # the log, the summary and the artifact are public
      - if: ${{ !cancelled() && steps.memsuite.outputs.results }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: results
          path: ${{ steps.memsuite.outputs.results }}
          overwrite: true
