import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

// Serves a model on loopback that makes one list of tool calls a turn, and then says "done".
async function serve(t, turns, reply) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const turn = requests.push(await json(request)) - 1;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(reply(turns[turn], turn)));
  }).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return { baseURL: `http://127.0.0.1:${server.address().port}`, apiKey: "none", requests };
}

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

export function openaiModel(t, ...turns) {
  const done = { type: "output_text", text: "done", annotations: [] };
  return serve(t, turns, (operations, turn) => ({
    id: `resp_${turn}`,
    created_at: 0,
    model: "scripted",
    status: "completed",
    usage,
    output: operations?.map((operation, i) => ({
      type: "apply_patch_call",
      id: `apc_${turn}_${i}`,
      call_id: `call_${turn}_${i}`,
      status: "completed",
      operation,
    })) ?? [{ type: "message", id: "msg", role: "assistant", status: "completed", content: [done] }],
  }));
}

export function anthropicModel(t, ...turns) {
  return serve(t, turns, (inputs, turn) => ({
    id: `msg_${turn}`,
    type: "message",
    role: "assistant",
    model: "scripted",
    usage,
    stop_reason: inputs ? "tool_use" : "end_turn",
    content: inputs?.map((input, i) => ({
      type: "tool_use",
      id: `toolu_${turn}_${i}`,
      name: "str_replace_based_edit_tool",
      input,
    })) ?? [{ type: "text", text: "done" }],
  }));
}
