# Three levels and three frameworks. No node names a model, so all use the run's --model.
version: 1
entry: planner
agents:
  planner:
    framework: langgraph
  secretary:
    framework: autogen
    description: Handles correspondence and appointments.
    apps: [Emails, Messages, Chats, Calendar]
    memory: kept
  buyer:
    framework: autogen
    description: Buys things, books cabs and looks for flats.
    apps: [Shopping, Cabs, RentAFlat, City]
    instructions: Check the cart before you add to it.
  librarian:
    framework: smolagents
    description: Knows the user's contacts and files.
    apps: [Contacts, Files]
    max_calls: 30
edges:
  - {from: planner, to: secretary}
  - {from: planner, to: buyer, mode: async}
  - {from: secretary, to: librarian}
  - {from: buyer, to: librarian}
