// File and shell tool calls in the dialect of the host that sent a request.
import { call } from "./model.js";

export function fileTools({ headers }) {
  const [read, write, key, bash] =
    "x-opencode-session-id" in headers ? ["read", "write", "filePath", "bash"] : ["Read", "Write", "file_path", "Bash"];
  return {
    read: (path) => call(read, { [key]: path }),
    write: (path, content) => call(write, { [key]: path, content }),
    shell: (command, more) => call(bash, { command, description: "work", ...more }),
  };
}
