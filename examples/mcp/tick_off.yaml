version: 1
mcp:
  Todo:
    command: python todo_server.py
steps:
  - user: I have watered the ferns. Tick that off my to-do list, and tell me what is left.
  - expect: Todo.finish_task
    args: {number: 2}
  - reply: Only renewing the passport is left.
    must_say: passport
