// Put at the top of a copy of a report. It uses the page as a reader would, and then lists, in the
// page, what was wrong with it.
const faults = [];
const expect = (holds, fault) => holds || faults.push(fault);
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
addEventListener("error", (event) => faults.push(event.message));
addEventListener("securitypolicyviolation", (event) => faults.push(`asked for ${event.blockedURI}`));

// What the map has written and filled.
const [written, filled] = [new Set(), new Set()];
for (const [name, note] of [["fillText", (_, text) => written.add(text)], ["fill", (pen) => filled.add(pen.fillStyle)]]) {
  const plain = CanvasRenderingContext2D.prototype[name];
  CanvasRenderingContext2D.prototype[name] = function (...given) {
    if (this.canvas === one(".stage canvas")) note(this, given[0]);
    return plain.apply(this, given);
  };
}

function inspectCharts() {
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  for (const chart of all("body > svg")) {
    const frame = chart.getBoundingClientRect();
    const texts = [...chart.querySelectorAll("text")];
    texts.forEach((text, i) => {
      const box = text.getBoundingClientRect();
      expect(
        box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom,
        `cut off: ${text.textContent}`,
      );
      for (const other of texts.slice(i + 1)) {
        expect(!meet(box, other.getBoundingClientRect()), `overlap: ${text.textContent} and ${other.textContent}`);
      }
    });
    expect(texts.some((text) => /\(.+\)$/.test(text.textContent)), "a chart has no unit");
    expect(texts.some((text) => /^(Made-up|Simulated) traffic/.test(text.textContent)), "a chart passes for real");
    const points = [...chart.querySelectorAll("[points]")].map((each) => each.getAttribute("points"));
    expect(!/nan|inf/.test(points), "a point is not a number");
  }
}

async function inspectMap() {
  const canvas = one(".map canvas");
  const picture = async (act) => {
    act();
    await new Promise((resolve) => setTimeout(resolve, 20));
    return canvas.toDataURL();
  };
  const [buttons, slider, zoom] = [all(".layers button"), one(".map input"), all(".zoom button")];
  const layers = new Set();
  for (const button of [...buttons, buttons[0]]) {
    layers.add(await picture(() => button.click()));
    expect(one(".heading b").textContent === button.textContent, "a layer has another's title");
  }
  expect(layers.size > 1, "the layers look the same");

  const slideTo = (place) => picture(() => Object.assign(slider, { value: place }).dispatchEvent(new Event("input")));
  if (slider.max > 0) {
    const [first, label] = [await slideTo(0), one("output").textContent];
    expect(first !== (await slideTo(slider.max)), "the slider does not change the map");
    expect(label !== one("output").textContent, "the slider does not change its label");
  }
  const whole = canvas.toDataURL();
  expect(whole !== (await picture(() => zoom[0].click())), "zoom does nothing");
  for (let i = 0; i < 2; ++i) await picture(() => zoom[0].click());
  expect(whole === (await picture(() => zoom[2].click())), "the whole map does not come back");

  const box = canvas.getBoundingClientRect();
  const names = new Set();
  for (let clientX = box.left; clientX < box.right; clientX += 12) {
    for (let clientY = box.top; clientY < box.bottom; clientY += 36) {
      canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
      names.add(one(".tip").hidden ? "no road" : one(".tip b").textContent);
    }
  }
  expect(names.has("no road"), "every place is a road");
  return [...names].filter((name) => name !== "no road").sort();
}

addEventListener("load", async () => {
  inspectCharts();
  const names = await inspectMap();
  expect(document.scripts.length === 3 && !window.injected, "a name became a script");
  expect(!one("[href], [src]") && performance.getEntriesByType("resource").length === 0, "it needs another file");
  expect(document.documentElement.scrollWidth <= innerWidth, "the page is too wide");
  expect(all("td").some((cell) => cell.textContent.includes("<script>")), "no cell shows the name");
  expect(one(".answer").getBoundingClientRect().bottom < 400, "the answer is not at the top");
  expect(one(".warning") && one(".stamp"), "the page passes for real");
  const words = all("p, dd, td, .tiles, .map").map((each) => each.textContent).join(" ");
  expect(!/\b(nan|inf|undefined)\b|\d{4}-\d\d-\d\d/i.test(words), "it has a date, or a word for no number");
  const found = [`${all("body > svg").length} charts`, `${all(".layers button").length} layers`];
  const seen = [
    `key ${all(".key span").map((each) => each.textContent)}`,
    `credit ${one(".credit").textContent}`,
    `${all("figure svg").length} diagrams`,
    `headings ${all("h2").map((each) => each.textContent)}`,
    `hover ${all("th[title]").map((each) => each.title)[0]}`,
    `filled ${[...filled]}`,
    `written ${[...written]}`,
  ];
  document.body.textContent = [...found, ...faults, `roads ${names.slice(0, 2)} | ${seen.join("; ")}`].join("; ");
});
