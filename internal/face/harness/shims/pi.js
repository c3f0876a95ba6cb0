export default function (pi) {
  const notes = new Map();
  const where = ({ cwd, sessionManager }) => ({ cwd, session_id: sessionManager?.getSessionId?.() });
  if (checkpoints) {
    pi.on("before_agent_start", async (_, context) => void (await ask({ hook_event_name: "turn_start", ...where(context) })));
    pi.on("agent_settled", async (_, context) => void (await ask({ hook_event_name: "turn_end", ...where(context) })));
  }
  pi.on("tool_call", async ({ toolName, toolCallId, input }, context) => {
    if (toolName !== "edit") return;
    const answer = await ask({ hook_event_name: "before", ...where(context), tool_name: toolName, tool_input: input });
    if (answer.stop) return { block: true, reason: answer.stop };
    Object.assign(input, answer.tool_input);
    notes.set(toolCallId, answer.note);
  });
  pi.on("tool_result", async ({ toolName, toolCallId, input, content, isError }, context) => {
    if (!["read", "write", "edit"].includes(toolName)) return;
    const answer = await ask({ hook_event_name: "after", ...where(context), tool_name: toolName, tool_input: input, error: isError ? content[0]?.text : "" });
    const text = isError ? answer.note : notes.get(toolCallId);
    notes.delete(toolCallId);
    if (text) return { content: [...content, { type: "text", text }] };
  });
}
