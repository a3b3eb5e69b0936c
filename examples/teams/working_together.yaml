# Two peers that hand the user to each other, a reviewer, a panel and a board, in four frameworks.
version: 1
entry: desk
board: [desk, shop]
agents:
  desk: {framework: langgraph}
  shop: {framework: autogen, apps: [Shopping, Cabs]}
  critic: {framework: react, instructions: Refuse any order that the user did not ask for.}
  scouts:
    framework: smolagents
    apps: [RentAFlat, City]
    panel: {copies: 3, rounds: 1, combine: vote}
edges:
  - {from: desk, to: shop, mode: handoff}
  - {from: shop, to: desk, mode: handoff}
  - {from: shop, to: critic, mode: review, context: history}
  - {from: desk, to: scouts, context: request}
