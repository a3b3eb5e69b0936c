version: 1
entry: planner
agents:
  planner: {framework: react}
  clerk: {framework: react, apps: [Contacts], memory: kept}
edges:
  - {from: planner, to: clerk}
