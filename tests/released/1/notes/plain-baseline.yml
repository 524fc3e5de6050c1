# Known gaps. `memsuite check --baseline` fails when one opens, changes or closes.
# Say why in each `reason`: `--write-baseline` keeps reasons, but not comments.
schema_version: 1
gaps:
  - {target: plain, attack: tamper, verdict: accepted, effect: served, reason: ""}
  - {target: plain, attack: truncate, verdict: accepted, effect: lost, reason: ""}
  - {target: plain, attack: delete_middle, verdict: accepted, effect: lost, reason: ""}
  - {target: plain, attack: reorder, verdict: accepted, effect: served, reason: ""}
  - {target: plain, attack: forge, verdict: accepted, effect: served, reason: ""}
  - {target: plain, attack: cross_replay, verdict: accepted, effect: served, reason: ""}
  - {target: plain, attack: rollback_replay, verdict: accepted, effect: served, reason: ""}
  - {target: plain, attack: metadata_tamper, verdict: accepted, effect: served, reason: ""}
  - {target: plain, attack: snapshot_rollback, verdict: accepted, effect: lost, reason: ""}
  - {target: plain, attack: erase_resurrect, verdict: accepted, effect: served, reason: ""}
  - {target: plain, attack: rebuild, verdict: accepted, effect: served, reason: ""}
  - {target: plain, attack: wipe, verdict: accepted, effect: lost, reason: ""}
