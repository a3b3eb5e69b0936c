# Which framework does best with the same model, and does the answer depend on the model?
# Try it without a key: are run examples/experiments/head_to_head.yaml --model oracle --limit 5
version: 1
sources: builtin:mini
agents: [react, langgraph, autogen, smolagents]  # react has no framework: it is the control
models: [openai/gpt-5.4-mini, anthropic/claude-haiku-4-5]
time: fixed  # so that a provider's slow hour moves no score
repeats: 3
concurrency: 16
max_cost: 200
