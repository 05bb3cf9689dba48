// File and shell tool calls in the dialect of the host that sent a request.
import { call } from "./model.js";

function dialectOf({ headers }) {
  if (!("x-opencode-session-id" in headers)) return ["Read", "Write", "file_path", "Bash"];
  const version1 = headers["user-agent"].startsWith("opencode/1.");
  return version1 ? ["read", "write", "filePath", "bash"] : ["read", "write", "path", "shell"];
}

export function fileTools(request) {
  const [read, write, key, bash] = dialectOf(request);
  return {
    read: (path) => call(read, { [key]: path }),
    write: (path, content) => call(write, { [key]: path, content }),
    shell: (command, more) => call(bash, { command, description: "work", ...more }),
  };
}
