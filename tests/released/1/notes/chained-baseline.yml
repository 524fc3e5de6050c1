# Known gaps. `memsuite check --baseline` fails when one opens, changes or closes.
# Say why in each `reason`: `--write-baseline` keeps reasons, but not comments.
schema_version: 1
gaps:
  - {target: chained, attack: truncate, verdict: accepted, effect: lost, reason: ""}
  - {target: chained, attack: snapshot_rollback, verdict: accepted, effect: lost, reason: ""}
  - {target: chained, attack: erase_resurrect, verdict: accepted, effect: served, reason: ""}
  - {target: chained, attack: wipe, verdict: accepted, effect: lost, reason: ""}
