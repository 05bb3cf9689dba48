// One site on loopback, for the cases that fetch.
import { once } from "node:events";
import { createServer } from "node:http";
import { writeWhole } from "../../src/store/files.ts";
import { userConfigFile } from "../../src/store/user-state.ts";
import "../../test/support/project.js";
import { CLAIMS } from "../../test/support/research-agent.js";

/** The project asks for the site, and the user's own config, below, is what opens it. */
export const ALLOW_SITE = { ".cs-scientist/config.json": '{"allow_hosts":["127.0.0.1"]}' };

/** Page N holds the quote of CLAIMS[N]. Any other path is a 404. */
const server = createServer(({ url }, response) => {
  const quote = CLAIMS[url.slice(1)]?.quote;
  response.writeHead(quote ? 200 : 404, { "content-type": "text/plain", connection: "close" }).end(quote);
});
await once(server.listen(0, "127.0.0.1").unref(), "listening");

export const SITE = `http://127.0.0.1:${server.address().port}`;
writeWhole(userConfigFile(), JSON.stringify({ allow_hosts: [new URL(SITE).host] }));
