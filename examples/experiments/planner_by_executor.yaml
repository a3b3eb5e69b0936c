# Does a light planner over strong executors beat one strong agent, and at what cost?
version: 1
sources: builtin:mini
agents:
  - name: team
    agent: ../teams/light_over_strong.yaml
    node_models:
      planner: &models
        - {name: light, model: openai/gpt-5.4-mini}
        - {name: strong, model: openai/gpt-5.4}
      executor: *models
  - {name: strong-alone, agent: langgraph, model: openai/gpt-5.4}
time: fixed
limits: {tokens: 2000000}  # for a whole team, so that more agents do not get more compute
concurrency: 16
max_cost: 500
