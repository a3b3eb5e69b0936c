# A cheap model plans and talks to the user; a strong one works the apps.
version: 1
preset: planner_over_executors
planner: {framework: langgraph, model: openai/gpt-5.4-mini}
executor: {framework: langgraph, model: openai/gpt-5.4}
