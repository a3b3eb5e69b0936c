version: 1
entry: planner
agents:
  planner:
    framework: langgraph
    instructions: First call contacts__expert_agent, with the user's request as the task.
  contacts: {framework: autogen, apps: [Contacts], max_calls: 2}
edges:
  - {from: planner, to: contacts}
