# A team that every orchestrator can run. Compare them with --orchestrator NAME, and with none as the control.
version: 1
orchestrator: none
entry: planner
agents:
  planner: {apps: [Calendar]}
  people:
    apps: [Emails, Messages, Chats, Contacts]
    instructions: Look a person up in the contacts before you write to them.
  errands: {apps: [Shopping, Cabs, RentAFlat, City, Files]}
edges:
  - {from: planner, to: people}
  - {from: planner, to: errands}
