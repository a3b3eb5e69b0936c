# Does a team help here? Main model x sub-agent model x ratio, and a topology beside them, all on one budget.
version: 1
sources: builtin:mini
models: &models
  - {name: light, model: openai/gpt-5.4-mini}
  - {name: strong, model: openai/gpt-5.4}
agents:
  - agent: langgraph
    a2a: [0, 0.5, 1]  # 0 is the single agent
    a2a_model: *models
  - {name: planned, agent: ../teams/light_over_strong.yaml, model: openai/gpt-5.4-mini}
budget: 200 calls
time: fixed
concurrency: 16
max_cost: 500
