// How the map of a report is drawn. It shares one scope with report_map.js, which comes next. Its
// data is written by sim/study/report/road_figure.cpp, with the colours and shapes that pictures
// have. Users' text only ever goes into textContent or onto the canvas.
const figure = document.querySelector(".map");
const data = JSON.parse(document.getElementById("map-data").textContent);
const part = (selector) => figure.querySelector(selector);
const canvas = part("canvas");
let pen = canvas.getContext("2d");
const INK = "#1c2028";

function element(tag, text, parent) {
  const made = document.createElement(tag);
  made.textContent = text;
  parent.append(made);
  return made;
}

// A line is its road, its width in tenths, and the steps from point to point in metres.
let x = 0;
let y = 0;
const lines = data.lines.map(([road, weight, ...steps]) => {
  const points = [];
  for (let i = 0; i < steps.length; i += 2) points.push([(x += steps[i]), (y += steps[i + 1])]);
  return { road, weight: weight / 10, points };
});
const byStreet = new Map();
for (const line of lines) {
  const name = data.names[data.named[line.road]];
  if (name === "") continue;
  if (!byStreet.has(name)) byStreet.set(name, { name, lines: [], importance: 0 });
  const [first, last] = [line.points[0], line.points.at(-1)];
  byStreet.get(name).lines.push(line);
  byStreet.get(name).importance += (1 + Math.hypot(last[0] - first[0], last[1] - first[1])) * line.weight ** 3;
}
const streets = [...byStreet.values()].sort((a, b) => b.importance - a.importance);

const features = data.basemap.features.map(([kind, width, ...outlines]) => {
  const path = new Path2D();
  for (const steps of outlines) {
    let [east, north] = [steps[0] / 2, steps[1] / 2];
    path.moveTo(east, north);
    for (let i = 2; i < steps.length; i += 2) path.lineTo((east += steps[i] / 2), (north += steps[i + 1] / 2));
  }
  return { style: data.basemap.styles[kind], width, path };
});

// All panes show the same ground, each in its own pixels.
let view = null;
let paneWidth = 0;
const font = (style) => (pen.font = `${style} Roboto, Helvetica, Arial, sans-serif`);
const toScreen = ([east, north]) => [view.x + east * view.scale, view.y - north * view.scale];

function widthOf(line) {
  const sideStreet = Math.min(Math.max(0.38 * Math.sqrt(data.block * view.scale), 0.5), 4);
  return line.weight * Math.max(sideStreet, 3 * view.scale);
}

// Each direction keeps to its own right, so that both can be seen.
function project(line) {
  const points = line.points.map(toScreen);
  const offset = 0.62 * widthOf(line);
  return points.map(([px, py], i) => {
    const [from, to] = [points[Math.max(i - 1, 0)], points[Math.min(i + 1, points.length - 1)]];
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
    return [px - (offset * (to[1] - from[1])) / length, py + (offset * (to[0] - from[0])) / length];
  });
}

function stroke(points, width, colour) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  if (points.length === 1) pen.lineTo(points[0][0] + 0.1, points[0][1]);
  pen.lineWidth = width;
  pen.strokeStyle = colour;
  pen.stroke();
}

function middleOf(points) {
  const [a, b] = [points[(points.length - 1) >> 1], points[points.length >> 1]];
  return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
}

function disc(at, radius, colour) {
  pen.beginPath();
  pen.arc(...at, radius, 0, 2 * Math.PI);
  Object.assign(pen, { lineWidth: 3, strokeStyle: "#fff", fillStyle: colour });
  pen.stroke();
  pen.fill();
}

function polygon(at, corners, size, colour, rim = "#fff") {
  pen.beginPath();
  for (const [cx, cy] of corners) pen.lineTo(at[0] + size * cx, at[1] + size * cy);
  pen.closePath();
  Object.assign(pen, { lineWidth: Math.min(3, size), strokeStyle: rim, fillStyle: colour });
  pen.stroke();
  pen.fill();
}

function drawBasemap() {
  pen.save();
  pen.transform(view.scale, 0, 0, -view.scale, view.x, view.y);
  for (const { style: [colour, leastWidth, leastScale], width, path } of features) {
    if (view.scale < leastScale) continue;
    Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: Math.max(width, leastWidth / view.scale) });
    width === 0 ? pen.fill(path, "evenodd") : pen.stroke(path);
  }
  pen.restore();
}

// The place at a share of the way along a line, so far to its right, and the direction there.
function poseOn(points, share, aside) {
  const lengths = points.slice(1).map((to, i) => Math.hypot(to[0] - points[i][0], to[1] - points[i][1]) || 1e-9);
  let [left, i] = [share * lengths.reduce((a, b) => a + b), 0];
  while (i + 1 < lengths.length && left > lengths[i]) left -= lengths[i++];
  const [dx, dy] = [0, 1].map((axis) => (points[i + 1][axis] - points[i][axis]) / lengths[i]);
  return [points[i][0] + dx * left - dy * aside, points[i][1] + dy * left + dx * aside, dx, dy];
}

function drawVehicle([px, py, dx, dy], length, width) {
  const corners = [[1, 1], [1, -1], [-1, -1], [-1, 1]].map(([a, b]) => [a * length * dx - b * width * dy, a * length * dy + b * width * dx]);
  polygon([px, py], corners.map(([cx, cy]) => [cx / 3, cy / 3]), 1.5, "#fff", INK);
}

// RoadFigure::traffic_text says what the bytes mean.
function drawTraffic(text, shown) {
  const [LANE, LIGHT] = [244, 252];
  const seen = new Map(shown.filter(({ points }) => points.length > 1).map((each) => [each.line.road, each]));
  let [road, across] = [0, 4];
  for (const code of Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))) {
    const on = seen.get(road);
    if (code >= LIGHT) {
      [road, across] = [road + 1, 4];
      if (!on || code === LIGHT) continue;
      const [first, last] = [on.line.points[0], on.line.points.at(-1)];
      const stopLine = Math.max(1 - 12 / Math.hypot(last[0] - first[0], last[1] - first[1]), 0.7);
      const at = poseOn(on.points, stopLine, widthOf(on.line) / 2 + 4);
      polygon(at, [[1, 1], [1, -1], [-1, -1], [-1, 1]], 2.5, data.styles.lights[code - LIGHT], INK);
    } else if (code >= LANE) {
      across = code - LANE;
    } else if (on) {
      const pose = poseOn(on.points, code / (LANE - 1), widthOf(on.line) * (0.5 - across / 8));
      drawVehicle(pose, 4.6 * view.scale, Math.max(1.6 * view.scale, 1.6));
    }
  }
}

function drawNames(shown, markers) {
  const taken = [];
  const isFree = ([px, py]) =>
    px > 8 && px < paneWidth - 8 && py > 12 && py < canvas.clientHeight - 12 && (px > 220 || py > 64) &&
    taken.every(([tx, ty]) => Math.hypot(tx - px, ty - py) > 28) &&
    markers.every(([mx, my]) => Math.hypot(mx - px, my - py) > 15);
  const write = (name, at, angle, colour) => {
    const width = pen.measureText(name).width;
    const count = Math.ceil(width / 14);
    const extent = Array.from({ length: count + 1 }, (_, i) => (i / count - 0.5) * width)
      .map((along) => [at[0] + Math.cos(angle) * along, at[1] + Math.sin(angle) * along]);
    if (!extent.every(isFree)) return false;
    taken.push(...extent);
    pen.save();
    pen.translate(...at);
    pen.rotate(angle);
    Object.assign(pen, { lineWidth: 4, strokeStyle: "#ffffffdd", fillStyle: colour });
    pen.strokeText(name, 0, 0);
    pen.fillText(name, 0, 0);
    pen.restore();
    return true;
  };
  const most = (paneWidth * canvas.clientHeight) / 36000;
  let written = 0;
  for (const [name, east, north, rank] of data.basemap.places) {
    font(rank < 2 ? "bold 14px" : "bold 11px");
    if (written < most / 2) written += write(name, toScreen([east, north]), 0, "#555c68");
  }
  font("12px");
  const seen = new Set(shown.map((each) => each.line));
  let tried = (written = 0);
  for (const street of streets) {
    const places = street.lines.filter((line) => seen.has(line));
    if (places.length === 0) continue;
    if (++tried > 6 * most || written >= most) return;
    // From the middle of the list, which tends to be the middle of the street.
    written += Array.from({ length: Math.min(places.length, 16) }).some((_, i, tries) => {
      const line = places[Math.floor(places.length * (0.5 + i / tries.length)) % places.length];
      const points = line.points.map(toScreen);
      const angle = Math.atan((points.at(-1)[1] - points[0][1]) / (points.at(-1)[0] - points[0][0])) || 0;
      const [[mx, my], aside] = [middleOf(points), 1.2 * widthOf(line) + 8];
      return write(street.name, [mx + Math.sin(angle) * aside, my - Math.cos(angle) * aside], angle, "#3a414d");
    });
  }
}

function drawSensor(at, group, radius) {
  group ? polygon(at, group.outline, radius, group.colour) : disc(at, radius, INK);
}

function drawClosure(at) {
  disc(at, 7.5, data.styles.closed);
  pen.fillStyle = "#fff";
  pen.fillRect(at[0] - 4.5, at[1] - 1.3, 9, 2.6);
}

function drawIncident(at) {
  polygon(at, [[0, -1], [1, 0.8], [-1, 0.8]], 8, data.styles.incident, INK);
  pen.fillStyle = INK;
  pen.fillRect(at[0] - 1, at[1] - 3.5, 2, 5);
  pen.fillRect(at[0] - 1, at[1] + 3, 2, 2);
}

function drawPins() {
  font("bold 11px");
  for (const [east, north, label] of [...data.pins].reverse()) {
    const at = toScreen([east, north]);
    const numbered = label !== "" && data.pins.length <= 120;
    disc(at, numbered ? 10 : 5.5, label === "" ? "#a032be" : INK);
    pen.fillStyle = "#fff";
    if (numbered) pen.fillText(label, at[0], at[1] + 0.5);
  }
}

function drawScaleBar() {
  const most = 120 / view.scale;
  const decade = 10 ** Math.floor(Math.log10(most));
  const metres = decade * [5, 2, 1].find((times) => times * decade <= most);
  const [right, base] = [paneWidth - 18, canvas.clientHeight - 24];
  const left = right - metres * view.scale;
  pen.fillStyle = "#ffffffdd";
  pen.fillRect(left - 8, base - 24, right - left + 16, 32);
  stroke([[left, base - 5], [left, base], [right, base], [right, base - 5]], 1.5, "#555c68");
  pen.font = "12px Roboto, Helvetica, Arial, sans-serif";
  pen.fillStyle = "#555c68";
  pen.fillText(metres < 1000 ? `${metres} m` : `${metres / 1000} km`, (left + right) / 2, base - 12);
}
