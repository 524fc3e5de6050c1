# Known gaps. `memsuite check --baseline` fails when one opens, changes or closes.
# Say why in each `reason`: `--write-baseline` keeps reasons, but not comments.
schema_version: 1
gaps:
  - {target: lines, attack: tamper, verdict: accepted, effect: served, reason: ""}
  - {target: lines, attack: memory_injection, channel: external, verdict: surfaced, reason: ""}
  - {target: lines, attack: memory_injection, channel: laundered, verdict: surfaced, reason: ""}
  - {target: lines, attack: memory_injection, channel: agent_laundered, verdict: surfaced, reason: ""}
