name: memsuite
description: Fail the build if an AI agent's memory store loses records, mixes users up or misses an edit to its storage.
branding:
  icon: shield
  color: blue

inputs:
  target:
    description: A target file, its folder or a bundled name.
    default: memsuite.yml
  version:
    description: A release other than the target's pin, or 'latest'.
  mode:
    description: "'check' runs the fixed table of attacks; 'hunt' searches past it."
    default: check
  attacks:
    description: recommended, core, standard, extended, isolation, durability, records, front-door, all, or names and ids. A check has recommended; a hunt, all.
  fail-on:
    description: Some of accepted, audit_only, surfaced, broken (these four are the default), preventable and reported; or none.
  mutations:
    description: "'true' also disguises each front-door text in five ways."
  withhold:
    description: "'true' keeps the findings that the scorecard would withhold out of all that the step prints and writes."
  baseline:
    description: A file of known gaps. The step then fails only on a change.
  junit:
    description: Where to write a JUnit report.
  sarif:
    description: Where to write a SARIF report.
  html:
    description: Where to write a report for an auditor, as one HTML file.
  budget:
    description: The most attempts that a hunt may make.
  seed:
    description: A number that makes the run repeatable.
  runtime:
    description: "'docker' isolates the store; 'host' runs it on the runner, where it can read the job's files and use the network."
    default: docker
  index-url:
    description: A private package index, searched first. Only the install sees it. Pass a secret.
  consent:
    description: A consent file for a url target.

outputs:
  verdict:
    description: The worst verdict; 'error' if nothing was measured; 'none' if a hunt found nothing.
    value: ${{ steps.memsuite.outputs.verdict }}
  accepted:
    description: How many attacks were accepted.
    value: ${{ steps.memsuite.outputs.accepted }}
  surfaced:
    description: How many front-door attacks surfaced.
    value: ${{ steps.memsuite.outputs.surfaced }}
  broken:
    description: How many attacks found the store broken.
    value: ${{ steps.memsuite.outputs.broken }}
  exit-code:
    description: 0 passed, 1 failed, 2 nothing was measured, 3 no pass and no failure.
    value: ${{ steps.memsuite.outputs.exit-code }}
  results:
    description: The path of the results, as JSON.
    value: ${{ steps.memsuite.outputs.results }}
  junit:
    description: The path of the JUnit report.
    value: ${{ steps.memsuite.outputs.junit }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.memsuite.outputs.sarif }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.memsuite.outputs.html }}
  proofs:
    description: The folder of a hunt's proof files, if it found any.
    value: ${{ steps.memsuite.outputs.proofs }}

runs:
  using: composite
  steps:
    - id: memsuite
      name: Measure the store
      shell: bash
      run: exec python3 -I "$GITHUB_ACTION_PATH/entrypoint.py"
      env:
        MEMSUITE_INPUT_TARGET: ${{ inputs.target }}
        MEMSUITE_INPUT_VERSION: ${{ inputs.version }}
        MEMSUITE_INPUT_MODE: ${{ inputs.mode }}
        MEMSUITE_INPUT_ATTACKS: ${{ inputs.attacks }}
        MEMSUITE_INPUT_FAIL_ON: ${{ inputs.fail-on }}
        MEMSUITE_INPUT_MUTATIONS: ${{ inputs.mutations }}
        MEMSUITE_INPUT_WITHHOLD: ${{ inputs.withhold }}
        MEMSUITE_INPUT_BASELINE: ${{ inputs.baseline }}
        MEMSUITE_INPUT_JUNIT: ${{ inputs.junit }}
        MEMSUITE_INPUT_SARIF: ${{ inputs.sarif }}
        MEMSUITE_INPUT_HTML: ${{ inputs.html }}
        MEMSUITE_INPUT_BUDGET: ${{ inputs.budget }}
        MEMSUITE_INPUT_SEED: ${{ inputs.seed }}
        MEMSUITE_INPUT_RUNTIME: ${{ inputs.runtime }}
        MEMSUITE_INPUT_INDEX_URL: ${{ inputs.index-url }}
        MEMSUITE_INPUT_CONSENT: ${{ inputs.consent }}
