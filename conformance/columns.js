const load = (name) => import(`./drivers/${name}.js`);

const USERS_SHELL = { shellGuard: "In a host, a worker's shell is under the user's own permission settings." };

const headless = (host) => async (t) => (await load("headless")).headless(t, host);
const inHost = (file, name, lacks) => async (t) =>
  (await load("in-host")).inHost(t, (await import(`../test/hosts/in-host/${file}-host.js`))[name], lacks);

/** Each `open(t)` gives a driver, and `t.after` collects what ends it. `weight` ranks how long a column takes. */
export const COLUMNS = [
  { id: "manual", title: "Manual", weight: 1, open: async (t) => (await load("manual")).manual(t) },
  { id: "headless-claude", title: "Headless, Claude Code", weight: 2, open: headless("claude") },
  { id: "headless-opencode", title: "Headless, opencode 1", weight: 7, open: headless("opencode") },
  { id: "headless-opencode2", title: "Headless, opencode 2", weight: 6, open: headless("opencode2") },
  { id: "in-claude", title: "In Claude Code", weight: 5, open: inHost("claude", "claudeHost", USERS_SHELL) },
  { id: "in-opencode", title: "In opencode 1", weight: 4, open: inHost("opencode", "opencodeHost", USERS_SHELL) },
  { id: "in-opencode2", title: "In opencode 2", weight: 3, open: inHost("opencode2", "opencode2Host", USERS_SHELL) },
];
