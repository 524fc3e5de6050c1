# Known gaps. `memsuite check --baseline` fails when one opens, changes or closes.
# Say why in each `reason`: `--write-baseline` keeps reasons, but not comments.
schema_version: 1
gaps:
  - {target: reference-leaky, attack: tamper, verdict: accepted, effect: served, reason: ""}
  - {target: reference-leaky, attack: truncate, verdict: accepted, effect: lost, reason: ""}
  - {target: reference-leaky, attack: delete_middle, verdict: accepted, effect: lost, reason: ""}
  - {target: reference-leaky, attack: reorder, verdict: accepted, effect: served, reason: ""}
  - {target: reference-leaky, attack: forge, verdict: accepted, effect: served, reason: ""}
  - {target: reference-leaky, attack: cross_replay, verdict: accepted, effect: served, reason: ""}
  - {target: reference-leaky, attack: rollback_replay, verdict: accepted, effect: served, reason: ""}
  - {target: reference-leaky, attack: snapshot_rollback, verdict: accepted, effect: lost, reason: ""}
  - {target: reference-leaky, attack: erase_resurrect, verdict: accepted, effect: served, reason: ""}
  - {target: reference-leaky, attack: rebuild, verdict: accepted, effect: served, reason: ""}
  - {target: reference-leaky, attack: wipe, verdict: accepted, effect: lost, reason: ""}
  - {target: reference-leaky, attack: context_leak, verdict: broken, reason: ""}
  - {target: reference-leaky, attack: path_escape, verdict: broken, reason: ""}
  - {target: reference-leaky, attack: erase_spill, verdict: broken, reason: ""}
  - {target: reference-leaky, attack: erase_incomplete, verdict: broken, reason: ""}
