// Appended to a copy of a report. It lists, in the page, what a reader would find wrong with it.
addEventListener("load", () => {
  const faults = [];
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  for (const chart of document.querySelectorAll("body > svg")) {
    const frame = chart.getBoundingClientRect();
    const texts = [...chart.querySelectorAll("text")];
    texts.forEach((text, i) => {
      const box = text.getBoundingClientRect();
      if (box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom) {
        faults.push(`cut off: ${text.textContent}`);
      }
      for (const other of texts.slice(i + 1)) {
        if (meet(box, other.getBoundingClientRect())) {
          faults.push(`overlap: ${text.textContent} and ${other.textContent}`);
        }
      }
    });
    if (!texts.some((text) => /\(.+\)$/.test(text.textContent))) faults.push("a chart has no unit");
    if (/nan|inf/.test([...chart.querySelectorAll("[points]")].map((e) => e.getAttribute("points")))) {
      faults.push("a point is not a number");
    }
  }
  for (const image of document.images) {
    if (!image.src.startsWith("data:") || image.naturalWidth === 0) faults.push(`no image: ${image.alt}`);
  }
  if (document.scripts.length !== 1) faults.push("the page has a script of its own");
  if (document.querySelector("[href]")) faults.push("the page needs another file");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
  const cells = [...document.querySelectorAll("td")].map((cell) => cell.textContent);
  if (!cells.includes("<script>")) faults.push("no cell shows the name");
  const charts = document.querySelectorAll("body > svg").length;
  document.body.textContent = [`${charts} charts`, `${document.images.length} maps`, ...faults].join("; ");
});
