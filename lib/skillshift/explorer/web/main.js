// The frame: notices, the links between views, and following the address.

const views = manifest.views.map((view) => new View(view));
let shown;

function notice(lead, text) {
  document.querySelector("header").append(el("p", { class: "notice" }, el("strong", {}, lead), ` ${text}`));
}

function follow() {
  const [id, query] = location.hash.slice(1).split("?");
  const view = views.find((each) => each.id === id) ?? views.find((each) => each.cards.length) ?? views[0];
  for (const each of views) {
    each.element.hidden = each !== view;
    each.link.setAttribute("aria-current", each === view && "page");
  }
  if (shown && view !== shown) scrollTo(0, 0);
  shown = view;
  view.show(new URLSearchParams(query));
}

if (manifest.synthetic) notice("Synthetic data.", "It describes no real market.");
if (manifest.outdated.length) notice("Out of date.", `Older than their inputs: ${manifest.outdated.join(", ")}.`);
document.querySelector("nav").append(...views.map((view) => view.link));
document.querySelector("main").append(...views.map((view) => view.element));
addEventListener("hashchange", follow);
new ResizeObserver(() => shown.refresh()).observe(document.querySelector("header"));
follow();
