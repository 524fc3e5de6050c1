name: lines
version: 1.10
adapter: store.py:Store
claims: {tamper_evidence: false, text: None., source: store.py}
storage: {kind: files, path: "{context}.txt", separator: "\n"}
