// Lets a Go test drive a server through the official TypeScript MCP client.
//
//   node mcp-client.mjs ELICITS COMMAND ARG...
//
// Each line of input is a request, and gets one line of output. A request with
// a "name" calls that tool, and gives its "answer" to any elicitation. One
// without lists the tools.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [elicits, command, ...args] = process.argv.slice(2);
const capabilities = elicits === "true" ? { elicitation: {} } : {};
const client = new Client({ name: "darn-e2e", version: "1" }, { capabilities });

let answer, asked;
if (capabilities.elicitation) {
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    asked.push(params.message);
    return answer ?? { action: "cancel" };
  });
}
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
// Having listed the tools, the client checks each result against its output schema.
const { tools } = await client.listTools();

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  [answer, asked] = [request.answer, []];
  let reply = { tools, instructions: client.getInstructions() };
  if (request.name) {
    try {
      const result = await client.callTool({ name: request.name, arguments: request.arguments });
      reply = { ...result, text: result.content.map((block) => block.text).join(""), asked };
    } catch (error) {
      reply = { failure: String(error) };
    }
  }
  console.log(JSON.stringify(reply));
}
await client.close();
