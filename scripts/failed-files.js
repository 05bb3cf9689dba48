// A reporter for node:test that lists the files in which a test failed.
export default async function* failedFiles(events) {
  for await (const { type, data } of events) {
    // A file's own process is reported under its path, wherever its test bodies are written.
    if (type === "test:complete" && data.name === data.file && !data.details.passed) yield `${data.file}\n`;
  }
}
