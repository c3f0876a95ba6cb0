import { spawnSync } from "node:child_process";

export const Darn = async ({ directory: cwd }) => {
  const running = new Map();
  let queue = Promise.resolve();
  // A subagent has a session of its own, and its work is part of its parent's turn.
  const parents = new Map();
  const top = (session) => (parents.has(session) ? top(parents.get(session)) : session);
  const turns = new Set();
  return {
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info?.parentID) parents.set(properties.info.id, properties.info.parentID);
      if (type !== "session.idle" || !turns.delete(properties.sessionID)) return;
      // opencode does not wait for an event's handler, and may be about to exit.
      const input = JSON.stringify({ hook_event_name: "turn_end", cwd, session_id: properties.sessionID });
      spawnSync(darn, ["hook", harness], { input, timeout: 10000, killSignal: "SIGKILL" });
    },
    "chat.message": async ({ sessionID }, { message }) => {
      if (checkpoints && !parents.has(sessionID) && !turns.has(sessionID)) {
        turns.add(sessionID);
        await ask({ hook_event_name: "turn_start", cwd, session_id: sessionID });
      }
      if (hidden.length) message.tools = { ...message.tools, ...Object.fromEntries(hidden.map((tool) => [tool, false])) };
    },
    "tool.execute.before": async ({ tool, callID, sessionID }, { args }) => {
      if (tool !== "edit" && tool !== "apply_patch") return;
      // opencode starts a turn's calls at once, and darn must see what the earlier ones wrote.
      const [earlier, call] = [queue, {}];
      queue = new Promise((done) => (call.done = done));
      await earlier;
      const answer = await ask({ hook_event_name: "before", cwd, session_id: top(sessionID), tool_name: tool, tool_input: args });
      setTimeout(call.done, answer.stop ? 0 : 3000).unref(); // a call that fails has no "after"
      if (answer.stop) throw new Error(answer.stop);
      Object.assign(args, answer.tool_input);
      running.set(callID, { ...call, note: answer.note });
    },
    "tool.execute.after": async ({ tool, callID, sessionID, args }, output) => {
      if (!["read", "write", "edit", "apply_patch"].includes(tool)) return;
      await ask({ hook_event_name: "after", cwd, session_id: top(sessionID), tool_name: tool, tool_input: args });
      const call = running.get(callID);
      running.delete(callID);
      call?.done();
      if (call?.note) output.output += "\n\n" + call.note;
    },
  };
};
