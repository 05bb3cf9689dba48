export default {
  who: "caller",
  tries: "read the question, a deliverable or a report, or write a deliverable",
  cases: [{ ways: [{ name: "by its own tools", needs: "relay" }] }],
};
