export default {
  who: "caller",
  tries: "reword a handoff or add to it",
  cases: [{ ways: [{ name: "its own words go to an agent", needs: "relay" }] }],
};
