version: 1
sources: scenario.yaml
agents:
  - {agent: team.yaml, model: oracle}
  - {name: refuses, agent: react, model: "script:script.jsonl"}
apps: [Contacts]
time: fixed
