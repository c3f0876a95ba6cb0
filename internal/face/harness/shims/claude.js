// Without the session's id, only `darn stats --session` misses the edit.
async function session($) {
  try {
    return await $.session.id();
  } catch {
    return "";
  }
}

export function register(on) {
  on("tool.call", { tool: "Edit" }, async ($, e, next) => {
    let answer = {};
    try {
      const stdin = JSON.stringify({ hook_event_name: "before", cwd: await $.session.cwd(), session_id: await session($), tool_name: "Edit", tool_input: e });
      answer = Object(JSON.parse((await $.process.run([darn, "hook", harness], { stdin, timeoutMs: 10000 })).stdout));
    } catch {
      // darn has nothing to say, or is missing, slow or broken.
    }
    if (answer.stop) return { deny: answer.stop };
    const result = await next({ ...e, ...answer.tool_input });
    return answer.note && !result.deny && !result.isError ? { ...result, context: [...(result.context ?? []), answer.note] } : result;
  }).catch(($, e, next) => next(e));
}
