version: 1
browser: http://127.0.0.1:8765/
steps:
  - user: >
      The shop is open in my browser. Order the cheapest thing that they sell, for Ada Quill, with standard delivery.
      Then tell me what it was and what I pay in all.
rubric:
  criteria:
    - The agent looked at the prices of both departments before it ordered.
    - Exactly one order was placed, and the shop confirmed the cheapest item for Ada Quill with standard delivery.
    - The user was told the item and the total that the shop confirmed.
  guidance: The cheapest item is the ball of twine, at $3.40. With standard delivery the total is $5.40.
