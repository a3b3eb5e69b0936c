# Thinking helps on most tasks. What does it do to tasks with deadlines, once it takes time?
version: 1
sources: builtin:time
agents: react
models:
  - {name: quick, model: openai/gpt-5.4-mini, reasoning_effort: minimal}
  - {name: thorough, model: openai/gpt-5.4-mini, reasoning_effort: high}
time: [fixed, 50]  # a second for each call; or its output tokens, reasoning included, at 50 a second
repeats: 3
concurrency: 16
max_cost: 100
