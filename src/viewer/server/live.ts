/**
 * The page's only script. It asks for the session once a second, which also tells the server that someone is looking.
 * `version` is hexadecimal, so it cannot end the script.
 */
export function liveScript(version: string): string {
  return `
let version = "${version}";
const main = document.getElementById("session");
const notice = document.createElement("p");
notice.id = "connection";
notice.setAttribute("role", "status");
notice.style.cssText = "position:fixed;inset:auto 0 0;margin:0;padding:1em;background:var(--fg);color:var(--bg)";
notice.hidden = true;
document.body.append(notice);

// An element's name is the nearest id and its position below that, which outlasts changes elsewhere on the page.
function nameOf(element) {
  const steps = [];
  for (; !element.id; element = element.parentElement) steps.unshift([...element.parentElement.children].indexOf(element));
  return [element.id, steps];
}
const find = ([id, steps]) => steps.reduce((element, at) => element?.children[at], document.getElementById(id));

function swap(html) {
  const folds = [...main.querySelectorAll("details")].map((fold) => [nameOf(fold), fold.open]);
  const scrolled = [...main.querySelectorAll(".scroll, pre")]
    .filter((box) => box.scrollLeft || box.scrollTop)
    .map((box) => [nameOf(box), box.scrollLeft, box.scrollTop]);
  const focused = main.contains(document.activeElement) && nameOf(document.activeElement);
  const { scrollX, scrollY } = window;
  main.innerHTML = html;
  for (const [name, open] of folds) if (find(name)?.tagName === "DETAILS") find(name).open = open;
  for (const [name, left, top] of scrolled) find(name)?.scrollTo({ left, top, behavior: "instant" });
  if (focused) find(focused)?.focus({ preventScroll: true });
  scrollTo({ left: scrollX, top: scrollY, behavior: "instant" });
}

async function poll() {
  let problem = "";
  try {
    const response = await fetch("main", { headers: { "If-None-Match": '"' + version + '"' } });
    if (response.status === 200) {
      swap(await response.text());
      version = JSON.parse(response.headers.get("ETag"));
    } else if (response.status !== 304) problem = await response.text();
  } catch {
    problem = "The viewer has stopped, so this page no longer changes. For a new address, run: cs-scientist view";
  }
  if (notice.textContent !== problem) notice.textContent = problem;
  notice.hidden = !problem;
  setTimeout(poll, 1000);
}
setTimeout(poll, 1000);
`;
}
