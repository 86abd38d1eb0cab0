// What a reader can do with the map of a report. report_draw.js comes first.
const slider = part("input");
const NONE = 255;
const NO_MARKS = { cars: [], closed: [], incidents: [], traffic: "" };
for (const pane of data.layers.flatMap((each) => each.panes)) {
  pane.reel = data.reels[pane.reel];
  pane.frames = pane.frames.map(([least, most, text]) =>
    Float32Array.from(atob(text), (code) => {
      const step = code.charCodeAt(0);
      return step === NONE ? NaN : least + (step * (most - least)) / (NONE - 1);
    }),
  );
}

let layer = data.layers[0];
let shown = [];
let hovered = null;
let playing = null;
const placeIn = (pane) => Math.min(slider.valueAsNumber, pane.frames.length - 1);
const isTimed = (pane) => pane.frames.length > 1;
const marksOf = (pane) => (isTimed(pane) ? pane.reel.frames[placeIn(pane)] : NO_MARKS);

function colourOf(value) {
  if (Number.isNaN(value)) return layer.noColour;
  const share = (value - layer.low) / (layer.high - layer.low);
  return layer.colours[Math.round(Math.min(Math.max(share, 0), 1) * (layer.colours.length - 1))];
}

function fit() {
  paneWidth = canvas.clientWidth / layer.panes.length;
  const [width, height] = [paneWidth, canvas.clientHeight];
  const scale = Math.min((width - 60) / data.width, (height - 70) / data.height);
  const [left, bottom] = [(width - data.width * scale) / 2, (height + data.height * scale) / 2];
  view = { scale, whole: scale, x: left, y: bottom + 8 };
}

function zoom(factor, atX = paneWidth / 2, atY = canvas.clientHeight / 2) {
  const scale = Math.min(Math.max(view.scale * factor, view.whole), Math.max(4, 4 * view.whole));
  view.x = atX - ((atX - view.x) * scale) / view.scale;
  view.y = atY - ((atY - view.y) * scale) / view.scale;
  view.scale = scale;
  if (scale === view.whole) fit();
  drawSoon();
}

function drawPane(pane) {
  const [values, marks] = [pane.frames[placeIn(pane)], marksOf(pane)];
  drawBasemap();
  for (const { line, points } of shown) stroke(points, widthOf(line), colourOf(values[line.road]));
  for (const { line, points } of shown.filter((each) => each.line.road === hovered)) {
    stroke(points, widthOf(line) + 4, INK);
    stroke(points, widthOf(line), colourOf(values[hovered]));
  }
  const isNear = view.scale >= data.styles.vehiclesFrom;
  if (isNear) drawTraffic(marks.traffic, shown);
  drawNames(shown, [...marks.cars, ...marks.closed, ...marks.incidents, ...data.pins].map(toScreen));
  const radius = marks.cars.length > 60 && !isNear ? 2.5 : 5;
  for (const car of marks.cars) drawSensor(toScreen(car), pane.reel.groups[car[2]], radius);
  marks.incidents.map(toScreen).forEach(drawIncident);
  marks.closed.map(toScreen).forEach(drawClosure);
  drawPins();
  if (layer.panes.length === 1) return;
  font("bold 15px");
  Object.assign(pen, { lineWidth: 5, strokeStyle: "#fff", fillStyle: INK });
  const caption = marks.label === marksOf(layer.panes[0]).label ? pane.reel.name : `${pane.reel.name}, ${marks.label}`;
  for (const way of ["strokeText", "fillText"]) pen[way](caption, paneWidth / 2, 80, paneWidth - 20);
  stroke([[paneWidth, 0], [paneWidth, canvas.clientHeight]], 2, "#aab1bd");
}

function drawKey() {
  const timed = layer.panes.filter(isTimed);
  const ever = (what) => timed.some((pane) => pane.reel.frames.some((frame) => frame[what].length > 0));
  const entries = new Map();
  for (const group of ever("cars") ? timed.flatMap((pane) => pane.reel.groups) : []) {
    entries.set(JSON.stringify(group), [group.label, (at) => drawSensor(at, group, 5)]);
  }
  if (ever("traffic")) entries.set("traffic", ["other traffic", (at) => drawVehicle([...at, 1, 0], 10, 4)]);
  if (ever("closed")) entries.set("closed", ["closed", drawClosure]);
  if (ever("incidents")) entries.set("incident", ["incident", drawIncident]);
  part(".key").replaceChildren();
  for (const [label, drawSymbol] of entries.values()) {
    const entry = element("span", "", part(".key"));
    pen = Object.assign(element("canvas", "", entry), { width: 40, height: 40 }).getContext("2d");
    pen.scale(2, 2);
    drawSymbol([10, 10]);
    entry.append(label);
  }
  pen = canvas.getContext("2d");
}

function draw() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  // At least two pixels a point, so that it is sharp on paper too.
  const density = Math.max(devicePixelRatio, 2);
  Object.assign(canvas, { width: width * density, height: height * density });
  pen.scale(density, density);
  Object.assign(pen, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  const beyond = (points, axis, size) =>
    points.every((p) => p[axis] < -20) || points.every((p) => p[axis] > size + 20);
  shown = lines
    .map((line) => ({ line, points: project(line) }))
    .filter(({ points }) => !beyond(points, 0, paneWidth) && !beyond(points, 1, height));
  layer.panes.forEach((pane, i) => {
    pen.save();
    pen.translate(i * paneWidth, 0);
    pen.beginPath();
    pen.rect(0, 0, paneWidth, height);
    pen.clip();
    drawPane(pane);
    if (i + 1 === layer.panes.length) drawScaleBar();
    pen.restore();
  });
}

let drawDue = false;
function drawSoon() {
  if (drawDue) return;
  drawDue = true;
  setTimeout(() => {
    drawDue = false;
    draw();
  });
}

function show() {
  const timed = isTimed(layer.panes[0]);
  const moment = marksOf(layer.panes[0]).label ?? "";
  part(".heading b").textContent = layer.title;
  part(".heading span").textContent = timed ? moment : data.period;
  part("output").textContent = moment;
  part(".time").hidden = !timed;
  part(".label").textContent = layer.legend;
  part(".bar").style.background = `linear-gradient(to right, ${layer.colours})`;
  part(".none").style.background = layer.noColour;
  part(".none-label").textContent = layer.noValue;
  part(".none").style.visibility = part(".none-label").style.visibility =
    layer.panes.some((pane) => pane.frames.some((values) => values.includes(NaN))) ? "" : "hidden";
  part(".ticks").replaceChildren();
  for (const share of [0, 0.5, 1]) {
    element("span", +(layer.low + share * (layer.high - layer.low)).toPrecision(3), part(".ticks"));
  }
  for (const each of data.layers) each.button.setAttribute("aria-pressed", each === layer);
  drawSoon();
}

function roadAt(px, py) {
  let [nearest, least] = [null, 8];
  for (const { line, points } of shown) {
    points.forEach(([ax, ay], i) => {
      const [bx, by] = points[i + 1] ?? [ax, ay];
      const [dx, dy] = [bx - ax, by - ay];
      const along = Math.min(Math.max(((px - ax) * dx + (py - ay) * dy) / (dx * dx + dy * dy) || 0, 0), 1);
      const gap = Math.hypot(px - ax - along * dx, py - ay - along * dy) - widthOf(line) / 2;
      if (gap < least) [nearest, least] = [line.road, gap];
    });
  }
  return nearest;
}

// The pointer is at px, py in the pane of this index.
function hover(road, px, py, index) {
  const tip = part(".tip");
  if (road !== hovered) drawSoon();
  hovered = road;
  tip.hidden = road === null;
  if (road === null) return;
  tip.replaceChildren();
  element("b", data.names[data.named[road]] || "Unnamed road", tip);
  const fact = (name, value) => {
    const row = element("div", "", tip);
    element("span", name, row);
    element("span", value, row);
  };
  fact("Segment", data.ids[road]);
  for (const each of data.layers) {
    const pane = each.panes.find((any) => any.reel === layer.panes[index].reel);
    if (!pane) continue;
    const value = pane.frames[placeIn(pane)][road];
    const rounded = +value.toFixed(each.unit === "km/h" && value < 30 ? 1 : 0);
    const unit = each.unit.startsWith("%") ? each.unit : ` ${each.unit}`;
    fact(each.title, Number.isNaN(value) ? each.noValue : rounded + unit);
  }
  const beside = (at, size, room) => Math.max(at + 16 + size < room ? at + 16 : at - 16 - size, 0);
  tip.style.left = `${beside(px + index * paneWidth, tip.offsetWidth, canvas.clientWidth)}px`;
  tip.style.top = `${beside(py, tip.offsetHeight, canvas.clientHeight)}px`;
}

function play(on) {
  clearInterval(playing);
  playing = on ? setInterval(advance, Math.max(120, 6000 / (+slider.max + 1))) : null;
  part(".time button").textContent = on ? "Pause" : "Play";
}

function advance() {
  slider.value = (slider.valueAsNumber + 1) % (+slider.max + 1);
  show();
}

function pointer(event) {
  const box = canvas.getBoundingClientRect();
  const across = event.clientX - box.left;
  const index = Math.min(Math.max(Math.floor(across / paneWidth), 0), layer.panes.length - 1);
  return [across - index * paneWidth, event.clientY - box.top, index];
}

function choose(next) {
  const [before, pane] = [layer, next.panes[0]];
  layer = next;
  slider.max = Math.max(pane.reel.frames.length - 1, 0);
  if (pane.reel !== before.panes[0].reel) slider.value = 0;
  if (next.panes.length !== before.panes.length) fit();
  drawKey();
  show();
}

for (const each of data.layers) {
  each.button = element("button", each.title, part(".layers"));
  each.button.onclick = () => choose(each);
}
Object.assign(slider, { max: Math.max(layer.panes[0].reel.frames.length - 1, 0), value: data.firstFrame, oninput: show });
part(".credit").textContent = data.basemap.credit;
part(".time button").onclick = () => play(playing === null);
const [closer, farther, whole] = part(".zoom").children;
closer.onclick = () => zoom(1.6);
farther.onclick = () => zoom(1 / 1.6);
whole.onclick = () => zoom(0);
canvas.ondblclick = (event) => zoom(2, ...pointer(event));
canvas.onpointerleave = () => hover(null);
canvas.onpointerdown = (event) => hover(roadAt(...pointer(event)), ...pointer(event));
canvas.onpointermove = (event) => {
  if (event.buttons === 0) return canvas.onpointerdown(event);
  view.x += event.movementX;
  view.y += event.movementY;
  hover(null);
  drawSoon();
};
canvas.onwheel = (event) => {
  // Scrolling down the page goes on past a map that is not zoomed in.
  if (event.deltaY > 0 && view.scale === view.whole) return;
  event.preventDefault();
  zoom(event.deltaY > 0 ? 0.8 : 1.25, ...pointer(event));
};
let fittedWidth = 0;
const refit = () => {
  if (canvas.clientWidth === fittedWidth) return;
  fittedWidth = canvas.clientWidth;
  fit();
  draw();
};
figure.hidden = false;
addEventListener("resize", refit);
refit();
choose(layer);
