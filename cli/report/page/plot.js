// Both sides' frames over time, on a logarithmic scale, above strips that mark pipeline creation.
const plot = find('plot');
const plottedSides = ['a', 'b'].filter((which) => report.frames?.[which].count > 0);

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(plot.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  plot.append(node);
}

const label = (x, y, anchor, text) => shape('text', { x, y, 'text-anchor': anchor }, text);

// 1, 2, 5, 10, 20 and so on.
const roundNumbers = (least, most) => Array.from({ length: 60 },
  (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3)).filter((n) => n >= least && n <= most);

function drawPlot({ step_ns: step, hitch_ns: hitch, ...sides }) {
  const steps = sides.a.longest_frame_ns.length;
  const times = plottedSides.flatMap((which) => sides[which].longest_frame_ns).filter(Boolean);
  const [least, most] = [Math.min(...times) / 1.2, Math.max(...times, hitch) * 1.2];
  const [left, right, top] = [130, plot.clientWidth - 20, 8];
  const bottom = plot.clientHeight - 24 - 14 * plottedSides.length;
  const x = (time) => left + ((right - left) * time) / (step * steps);
  const y = (time) => bottom - ((bottom - top) * Math.log(time / least)) / Math.log(most / least);
  plot.replaceChildren();

  const levels = roundNumbers(least, most);
  for (const level of levels.length > 7 ? levels.filter((n) => `${n}`[0] === '1') : levels) {
    shape('path', { d: `M${left} ${y(level)}H${right}` });
    label(left - 8, y(level) + 4, 'end', duration(level));
  }
  const [tick] = roundNumbers((step * steps * 90) / (right - left), Infinity);
  for (let time = 0; time <= step * steps; time += tick) {
    label(x(time), plot.clientHeight - 3, 'middle', time ? duration(time) : '0');
  }
  shape('path', { class: 'hitch', d: `M${left} ${y(hitch)}H${right}` });

  plottedSides.forEach((which, index) => {
    const { longest_frame_ns: frames, creation_ns: creations } = sides[which];
    const line = frames.map((time, i) =>
      (time ? `${frames[i - 1] ? 'L' : 'M'}${x(i * step)} ${y(time)}H${x((i + 1) * step)}` : ''));
    shape('path', { class: which, d: line.join('') });
    const strip = bottom + 12 + 14 * index;
    const marks = creations.map((time, i) => (time
      ? `M${x(i * step)} ${strip}H${Math.min(right, Math.max(x(i * step + time), x(i * step) + 2))}`
      : ''));
    shape('path', { class: `creation ${which}`, d: marks.join('') });
    if (index === 0) label(left - 8, strip + 7 * plottedSides.length - 3, 'end', 'Pipeline creation');
  });
}

if (report.frames) {
  find('frames').hidden = false;
  fill('key', ...plottedSides.map((which) => element('span', which, sideNames[which])),
    element('span', 'hitch', 'Hitch'));
  drawPlot(report.frames);
  addEventListener('resize', () => drawPlot(report.frames));
}
