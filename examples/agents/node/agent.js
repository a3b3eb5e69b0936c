// An agent in Node: tools through the official MCP SDK, the model through any OpenAI-style endpoint.
//
//   (cd examples/agents/node && npm install)
//   are run examples/scenarios --agent "cmd:node examples/agents/node/agent.js"

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const env = process.env;
const bearer = (token) => ({ Authorization: `Bearer ${token}` });

const phone = new Client({ name: "node-agent", version: "1.0.0" });
await phone.connect(
  new StreamableHTTPClientTransport(new URL(env.ARE_MCP_URL), { requestInit: { headers: bearer(env.ARE_MCP_TOKEN) } }),
);
const tools = (await phone.listTools()).tools.map(({ name, description, inputSchema }) => ({
  type: "function",
  function: { name, description, parameters: inputSchema },
}));

async function think(messages) {
  const response = await fetch(`${env.OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...bearer(env.OPENAI_API_KEY) },
    body: JSON.stringify({ model: "are-arena", messages, tools }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}: ${await response.text()}`);
  return (await response.json()).choices[0].message;
}

async function act({ name, arguments: text }) {
  // In a team, a call lasts as long as the sub-agent works, which can be more than the SDK's 60 s.
  const result = await phone.callTool({ name, arguments: JSON.parse(text) }, { timeout: 3_600_000 });
  return result.content.map((block) => block.text).join("\n");
}

const messages = [
  { role: "system", content: env.ARE_BRIEFING },
  { role: "user", content: env.ARE_TASK },
];
let reply = await think(messages);
while (reply.tool_calls) {
  messages.push(reply);
  for (const call of reply.tool_calls) {
    messages.push({ role: "tool", tool_call_id: call.id, content: await act(call.function) });
  }
  reply = await think(messages);
}
console.log(reply.content);
await phone.close();
