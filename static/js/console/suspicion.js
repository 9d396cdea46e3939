// A click on the suspicion map opens the moments at that place, as the links below it do.

const reach = Number(document.getElementById("suspicion")?.dataset.reach);

document.addEventListener("pick", ({ detail }) => {
  const [x, y] = [detail.x, detail.y].map(Math.floor);
  const framed = [...document.querySelectorAll("a[data-x]")].find(
    ({ dataset }) => Math.max(Math.abs(dataset.x - x), Math.abs(dataset.y - y)) <= reach,
  );
  if (framed) return location.assign(framed.href);
  const url = new URL(location.href);
  url.searchParams.set("x", x);
  url.searchParams.set("y", y);
  url.searchParams.delete("page");
  url.hash = "moments";
  location.assign(url);
});
