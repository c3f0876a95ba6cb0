import { execFile } from "node:child_process";

// ask returns darn's answer, which is empty if darn is missing, slow or broken.
const ask = (call) =>
  new Promise((resolve) => {
    const child = execFile(darn, ["hook", harness], { timeout: 10000, killSignal: "SIGKILL", maxBuffer: Infinity }, (_, out) => resolve(out));
    child.stdin.on("error", () => {}).end(JSON.stringify(call));
  })
    .then(JSON.parse)
    .then(Object)
    .catch(() => ({}));

