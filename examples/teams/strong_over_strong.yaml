# The control for light_over_strong.yaml: the same team with the strong model planning too.
version: 1
preset: planner_over_executors
planner: {framework: langgraph, model: openai/gpt-5.4}
executor: {framework: langgraph, model: openai/gpt-5.4}
