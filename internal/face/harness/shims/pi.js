export default function (pi) {
  const notes = new Map();
  pi.on("tool_call", async ({ toolName, toolCallId, input }, { cwd }) => {
    if (toolName !== "edit") return;
    const answer = await ask({ hook_event_name: "before", cwd, tool_name: toolName, tool_input: input });
    if (answer.stop) return { block: true, reason: answer.stop };
    Object.assign(input, answer.tool_input);
    notes.set(toolCallId, answer.note);
  });
  pi.on("tool_result", async ({ toolName, toolCallId, input, content, isError }, { cwd }) => {
    if (!["read", "write", "edit"].includes(toolName)) return;
    const answer = await ask({ hook_event_name: "after", cwd, tool_name: toolName, tool_input: input, error: isError ? content[0]?.text : "" });
    const text = isError ? answer.note : notes.get(toolCallId);
    notes.delete(toolCallId);
    if (text) return { content: [...content, { type: "text", text }] };
  });
}
