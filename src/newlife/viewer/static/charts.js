// The population over time against its limit, and the cells of each code.

import { compact } from "./text.js";

const INSET = 8;
const LABEL_HEIGHT = 18;
const LABEL_COLOR = "#98a3b8";

/** A cleared context, and the box left for the marks; null while the chart is hidden. */
function beginChart(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  if (!width) return null;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  const chart = {
    context,
    left: INSET,
    right: width - INSET,
    top: LABEL_HEIGHT + 2,
    bottom: height - LABEL_HEIGHT,
  };
  chart.label = (text, textAlign, y) => {
    Object.assign(context, { fillStyle: LABEL_COLOR, textAlign });
    context.fillText(text, chart[textAlign], y);
  };
  context.fillStyle = "#2b3445";
  context.fillRect(chart.left, chart.bottom, chart.right - chart.left, 1);
  return chart;
}

export function drawPopulation(canvas, history, limit) {
  const chart = beginChart(canvas);
  if (!chart) return;
  const { context, left, right, top, bottom, label } = chart;
  const peak = Math.max(1, ...history.map(([, population]) => population));
  // A limit far above would flatten the line.
  const showsLimit = limit > 0 && limit <= 50 * peak;
  const ceiling = showsLimit ? Math.max(limit, peak) : peak;
  const [first, last] = [history[0][0], history.at(-1)[0]];
  const across = (time) => left + ((time - first) / (last - first || 1)) * (right - left);
  const up = (population) => bottom - (population / ceiling) * (bottom - top);

  if (showsLimit) {
    context.fillStyle = "#ffaa66";
    for (let x = left; x < right; x += 8) context.fillRect(x, Math.round(up(limit)), 4, 1);
  }
  const line = new Path2D();
  for (const [time, population] of history) line.lineTo(across(time), up(population));
  Object.assign(context, {
    strokeStyle: "#2fe0c2",
    fillStyle: "#2fe0c2",
    lineWidth: 1.6,
    lineJoin: "round",
  });
  context.stroke(line);
  context.arc(across(last), up(history.at(-1)[1]), 2.5, 0, 2 * Math.PI);
  context.fill();
  line.lineTo(across(last), bottom);
  line.lineTo(left, bottom);
  context.fillStyle = "#2fe0c226";
  context.fill(line);

  label(showsLimit ? `limit ${compact(limit)}` : `peak ${compact(peak)}`, "left", top - 6);
  label(`time ${compact(first)}`, "left", bottom + 13);
  if (last > first) label(compact(last), "right", bottom + 13);
}

export function drawCodes(canvas, counts, colors) {
  const chart = beginChart(canvas);
  if (!chart) return;
  const { context, left, right, top, bottom, label } = chart;
  const most = Math.max(...counts);
  const pitch = (right - left) / counts.length;
  counts.forEach((count, code) => {
    const height = count && Math.max((count / most) * (bottom - top), 1);
    context.fillStyle = colors.ofCode(code);
    context.fillRect(left + code * pitch, bottom - height, pitch > 4 ? pitch - 2 : 1.2, height);
  });
  if (most > 1)
    label(`most: ${compact(most)} cells of code ${counts.indexOf(most)}`, "left", top - 6);
  label("code 0", "left", bottom + 13);
  label(counts.length - 1, "right", bottom + 13);
}
