// A mark is smaller than a fingertip, so a touch or a click beside one leads to the nearest mark's document.

const REACH = 24; // pixels

document.getElementById("map")?.addEventListener("click", (event) => {
  if (event.target.closest("[data-filter]")) return;
  let [nearest, least] = [null, REACH];
  for (const mark of event.currentTarget.querySelectorAll("[data-filter]")) {
    const { x, y, width, height } = mark.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY);
    if (distance < least) [nearest, least] = [mark, distance];
  }
  if (nearest) showList(nearest.dataset.filter);
});
