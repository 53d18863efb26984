'use strict';
// Everything from the report goes into the page as text nodes, never as markup.
const report = JSON.parse(document.getElementById('data').textContent);
const compared = report.a_runs > 0 && report.b_runs > 0;
const subject = report.b_runs > 0 ? 'b_ns' : 'a_ns';
const measures = [
  ['Wall time', report.wall_time],
  ['Creation time', report.creation_time],
  ['GPU time', report.gpu_time],
].filter(([, time]) => time.a_ns || time.b_ns);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const fill = (id, ...children) => document.getElementById(id).append(...children);
const note = (text) => element('div', 'quiet', text);
const list = (value) => (Array.isArray(value) ? value.filter((item) => item !== null) : []);
const round = (value) => String(Number(value.toPrecision(3)));
const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;

function duration(nanoseconds) {
  if (!(nanoseconds > 0)) return '–';
  const [size, unit] =
    [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs']].find(([least]) => nanoseconds >= least) ?? [1, 'ns'];
  return `${round(nanoseconds / size)} ${unit}`;
}

const hasChanged = (time) => time.verdict !== 'no difference';
const factor = (time) => `${round(Math.max(time.ratio, 1 / time.ratio))}×`;

function verdict(time) {
  if (hasChanged(time)) return element('div', time.verdict, `${factor(time)} ${time.verdict}`);
  return element('div', '', ['–', 'too few runs'][time.pairs] ?? time.verdict);
}

function interval(time) {
  if (!time.ratio) return '';
  return round(time.ratio) + (time.low ? ` (${round(time.low)} to ${round(time.high)})` : '');
}

function headline() {
  if (!report.layer_ran) return 'The layer never ran';
  if (!compared) {
    const costs = measures.map(([label, time]) => `${label} ${duration(time[subject])}`);
    return [count(report.pipelines.length, 'pipeline'), ...costs].join(' · ');
  }
  if (measures.every(([, time]) => time.pairs < 2)) return 'Too few runs for a verdict';
  const changes = measures.filter(([, time]) => hasChanged(time));
  if (!changes.length) return 'No difference with Hone';
  return changes.map(([label, time]) => `${label} ${factor(time)} ${time.verdict}`).join(' · ');
}

function conditions() {
  const runs = `${count(report.a_runs, 'run')} without Hone and ${report.b_runs} with it`;
  return [
    report.device,
    compared && runs,
    report.cache && `${report.cache} driver cache`,
    report.settings,
    report.output === 'same' && 'same output',
    report.hone_ns && `Hone's own time ${duration(report.hone_ns)}`,
  ].filter(Boolean).join(' · ');
}

function bar(label, side, time, longest) {
  const percent = (nanoseconds) => Math.min(100, (100 * nanoseconds) / longest);
  const length = element('div', `fill ${side}`);
  length.style.width = `${percent(time[`${side}_ns`])}%`;
  const track = element('div', 'track', length);
  if (side === 'b' && time.low) {
    const whisker = element('div', 'interval');
    const [low, high] = [time.low, time.high].map((end) => percent((time.b_ns * end) / time.ratio));
    whisker.style.left = `${low}%`;
    whisker.style.width = `${high - low}%`;
    track.append(whisker);
  }
  return element('div', 'bar', element('span', '', label), track,
    element('span', '', duration(time[`${side}_ns`])));
}

function card([label, time]) {
  const figure = element('div', 'figure', compared ? verdict(time) : duration(time[subject]));
  const node = element('div', 'card', element('h2', '', label), figure);
  if (compared) {
    const stretch = time.high ? Math.min(time.high / time.ratio, 2) : 1;
    const longest = Math.max(time.a_ns, time.b_ns * stretch);
    node.append(bar('Without', 'a', time, longest), bar('With Hone', 'b', time, longest),
      note(time.ratio ? `Ratio ${interval(time)}` : ''));
  }
  return node;
}

function describeStage(stage) {
  const passes = list(stage.passes).join(', ');
  return note(`${stage.stage} ${stage.variant ?? stage.hash ?? ''}${passes && `: ${passes}`}`);
}

function describeVariant(variant) {
  const values = list(variant.values).map((word) => `${word.offset}=${word.value}`).join(' ');
  const { original_ns: before, variant_ns: after } = variant;
  const gain = before > 0 && after > 0
    ? `, ${duration(before)} → ${duration(after)} a dispatch, ${round(before / after)}× the speed`
    : '';
  return note(`variant ${values}: ${variant.state}${gain}`);
}

function nameCell(pipeline) {
  const stages = list(pipeline.stages);
  const summary = element('summary', 'quiet', stages.map((stage) => stage.stage).join(', '));
  return [
    element('div', 'name', pipeline.name),
    stages.length
      ? element('details', '', summary, ...stages.map(describeStage))
      : note('timed together'),
    ...pipeline.variants.map(describeVariant),
  ];
}

const instructions = (pipeline, when) =>
  list(pipeline.stages).reduce((sum, stage) => sum + (+stage[`instructions_${when}`] || 0), 0);

function instructionsCell(pipeline) {
  const before = instructions(pipeline, 'before');
  return [before ? `${before} → ${instructions(pipeline, 'after')}` : '–'];
}

// A column is its heading, a row's value to sort by, and a row's cell.
const timeColumn = (heading, value) => [heading, value, (row) => [duration(value(row))]];

function measureColumns(label, key) {
  if (!compared) return [timeColumn(`${label} time`, (row) => row[key][subject])];
  return [
    timeColumn(`${label} without`, (row) => row[key].a_ns),
    timeColumn(`${label} with Hone`, (row) => row[key].b_ns),
    [`${label} ratio`, (row) => row[key].ratio,
      (row) => [verdict(row[key]), note(interval(row[key]))]],
  ];
}

const columns = [
  ['Pipeline', (row) => row.name, nameCell],
  ['Instructions', (row) => instructions(row, 'before'), instructionsCell],
  timeColumn("Hone's time", (row) => row.hone_ns),
  ...measureColumns('Creation', 'creation_time'),
  ...measureColumns('GPU', 'gpu_time'),
];
const table = document.getElementById('pipelines');
const rows = report.pipelines.map((pipeline) => ({
  pipeline,
  node: element('tr', '', ...columns.map(([, , cell]) => element('td', '', ...cell(pipeline)))),
}));

function showRows() {
  for (const row of rows) table.tBodies[0].append(row.node);
}

// Names start from A and numbers from the largest. What was not measured stays last.
function sortBy(heading, value) {
  const order = heading.getAttribute('aria-sort');
  const ascending = order ? order === 'descending' : heading.cellIndex === 0;
  for (const other of table.tHead.rows[0].cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
  rows.sort((first, second) => {
    const [a, b] = [value(first.pipeline), value(second.pipeline)];
    if (!a || !b) return !a - !b;
    const difference = typeof a === 'string' ? a.localeCompare(b, 'en', { numeric: true }) : a - b;
    return ascending ? difference : -difference;
  });
  showRows();
}

function columnHeading([label, value]) {
  const heading = element('th', '', element('button', '', label));
  heading.addEventListener('click', () => sortBy(heading, value));
  return heading;
}

document.title = `Hone report: ${report.command}`;
fill('headline', headline());
fill('command', report.command);
fill('conditions', conditions());
fill('warnings', ...report.warnings.map((warning) => element('p', 'warning', warning)));
fill('chart', ...measures.map(card));
if (compared) {
  fill('legend', 'Bars are medians. A ratio is the time with Hone over the time without; ' +
    `whiskers and parentheses give its ${100 * report.confidence}% confidence interval.`);
}
if (report.skip_shaders) {
  document.getElementById('skip').hidden = false;
  fill('skip-line', `hone_optimizer.skip_shaders = ${report.skip_shaders}`);
}
table.tHead.append(element('tr', '', ...columns.map(columnHeading)));
showRows();
