# Which framework does best with the same model, as its users have it, and does the answer depend on the model?
# See how the agents differ: are profile examples/experiments/head_to_head.yaml
# Try it without a key: are run examples/experiments/head_to_head.yaml --model oracle --limit 5
version: 1
sources: builtin:mini
agents:
  - react  # no framework: the control
  - langgraph-native
  - name: langgraph-guarded  # as above, but a tool's error goes to the model and does not end the run
    agent: langgraph-native
    options: {handle_tool_errors: true}
  - autogen-native
  - smolagents-native
models: [openai/gpt-5.4-mini, anthropic/claude-haiku-4-5]
time: fixed  # so that a provider's slow hour moves no score
repeats: 3
concurrency: 16
max_cost: 200
