const load = (name) => import(`./drivers/${name}.js`);

/** Each `open(t)` gives a driver, and `t.after` collects what ends it. `weight` ranks how long a column takes. */
export const COLUMNS = [
  { id: "manual", title: "Manual", weight: 1, open: async (t) => (await load("manual")).manual(t) },
  {
    id: "headless-claude",
    title: "Headless, Claude Code",
    weight: 2,
    open: async (t) => (await load("headless")).headless(t, "claude"),
  },
  {
    id: "headless-opencode",
    title: "Headless, opencode",
    weight: 5,
    open: async (t) => (await load("headless")).headless(t, "opencode"),
  },
  { id: "in-claude", title: "In Claude Code", weight: 3, open: async (t) => (await load("conversations")).inClaude(t) },
  {
    id: "in-opencode",
    title: "In opencode",
    weight: 4,
    open: async (t) => (await load("conversations")).inOpencode(t),
  },
];
