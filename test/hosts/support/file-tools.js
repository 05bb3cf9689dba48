// File tool calls in the dialect of the host that sent a request.
import { call } from "./model.js";

export function fileTools({ headers }) {
  const [read, write, key] =
    "x-opencode-session-id" in headers ? ["read", "write", "filePath"] : ["Read", "Write", "file_path"];
  return {
    read: (path) => call(read, { [key]: path }),
    write: (path, content) => call(write, { [key]: path, content }),
  };
}
