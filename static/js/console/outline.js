// Folds and unfolds the parts of a report, and marks in the outline the one that is being read.
// It imports nothing, because the stand-alone report carries it inline.

const parts = [...document.querySelectorAll("details.part")];
const links = [...document.querySelectorAll(".outline a")];
const button = document.getElementById("unfold");
const folded = () => [...document.querySelectorAll(".part:not([open]), .part details:not([open])")];

function reveal(hash) {
  const target = hash && document.getElementById(hash.slice(1));
  const part = target?.closest?.("details.part");
  if (!part || part.open) return;
  part.open = true;
  target.scrollIntoView();
}

function markCurrent() {
  const current = parts.findLastIndex((part) => part.getBoundingClientRect().top < innerHeight / 4);
  for (const [at, link] of links.entries()) link.ariaCurrent = at === current ? "location" : null;
}

function labelButton() {
  button.textContent = parts.every((part) => part.open) ? "Fold all" : "Unfold all";
}

if (button) {
  labelButton();
  button.hidden = false;
  button.onclick = () => {
    if (parts.every((part) => part.open)) for (const part of parts) part.open = false;
    else for (const each of folded()) each.open = true;
  };
  for (const part of parts) {
    part.addEventListener("toggle", () => {
      labelButton();
      // A figure that was drawn while folded may have had no width to fill.
      if (part.open) dispatchEvent(new Event("resize"));
    });
  }
  // A link to the present address changes no hash.
  addEventListener("click", ({ target }) => reveal(target.closest?.('a[href^="#"]')?.hash));
  addEventListener("hashchange", () => reveal(location.hash));
  addEventListener("scroll", markCurrent, { passive: true });
  addEventListener("beforeprint", () => {
    for (const each of folded()) each.open = true;
  });
  reveal(location.hash);
}
