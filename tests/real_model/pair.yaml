version: 1
entry: planner
agents:
  planner: {framework: langgraph}
  contacts: {framework: autogen, apps: [Contacts], max_calls: 3}
edges:
  - {from: planner, to: contacts}
