export const Darn = async ({ directory: cwd }) => {
  const running = new Map();
  let queue = Promise.resolve();
  return {
    "chat.message": async (_, { message }) => {
      if (hidden.length) message.tools = { ...message.tools, ...Object.fromEntries(hidden.map((tool) => [tool, false])) };
    },
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      if (tool !== "edit" && tool !== "apply_patch") return;
      // opencode starts a turn's calls at once, and darn must see what the earlier ones wrote.
      const [earlier, call] = [queue, {}];
      queue = new Promise((done) => (call.done = done));
      await earlier;
      const answer = await ask({ hook_event_name: "before", cwd, tool_name: tool, tool_input: args });
      setTimeout(call.done, answer.stop ? 0 : 3000).unref(); // a call that fails has no "after"
      if (answer.stop) throw new Error(answer.stop);
      Object.assign(args, answer.tool_input);
      running.set(callID, { ...call, note: answer.note });
    },
    "tool.execute.after": async ({ tool, callID, args }, output) => {
      if (!["read", "write", "edit", "apply_patch"].includes(tool)) return;
      await ask({ hook_event_name: "after", cwd, tool_name: tool, tool_input: args });
      const call = running.get(callID);
      running.delete(callID);
      call?.done();
      if (call?.note) output.output += "\n\n" + call.note;
    },
  };
};
