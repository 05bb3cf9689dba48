/** Each `open(t)` gives a driver; `t.after` collects what ends it. The real hosts are loaded only when asked for. */
export const COLUMNS = [
  { id: "manual", title: "Manual", open: async (t) => (await import("./drivers/manual.js")).manual(t) },
];
