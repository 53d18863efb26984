'use strict';
// Everything from the report goes into the page as text nodes, never as markup.
const report = JSON.parse(document.getElementById('data').textContent);
const compared = report.a_runs > 0 && report.b_runs > 0;
const side = report.b_runs > 0 ? 'b' : 'a';
const subject = `${side}_ns`;
const sideNames = { a: 'Without', b: 'With Hone' };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const find = (id) => document.getElementById(id);
const fill = (id, ...children) => find(id).append(...children);
const note = (text) => element('div', 'quiet', text);
const list = (value) => (Array.isArray(value) ? value.filter((item) => item !== null) : []);
const round = (value) => String(Number(value.toPrecision(3)));
const share = (part) => (part < 0.005 ? '<1%' : `${Math.round(100 * part)}%`);
const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;

function duration(nanoseconds) {
  if (!(nanoseconds > 0)) return '–';
  const [size, unit] =
    [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs']].find(([least]) => nanoseconds >= least) ?? [1, 'ns'];
  return `${round(nanoseconds / size)} ${unit}`;
}

const hasChanged = (time) => time.verdict === 'faster' || time.verdict === 'slower';
const factor = (time) => `${round(Math.max(time.ratio, 1 / time.ratio))}×`;

function verdict(time) {
  if (hasChanged(time)) return element('div', time.verdict, `${factor(time)} ${time.verdict}`);
  return element('div', '', time.pairs ? time.verdict : '–');
}

// A ratio that shows no change is noise, so there the interval stands alone.
function interval(time) {
  const range = time.low ? `${round(time.low)} to ${round(time.high)}` : '';
  return hasChanged(time) ? `${round(time.ratio)} (${range})` : range;
}

function remedy(time) {
  if (time.verdict !== 'inconclusive' || !time.pairs) return '';
  const needed = time.runs_needed > 1000 ? 'over 1000' : `about ${time.runs_needed}`;
  if (report.once) return `needs a run ${needed} times as long`;
  if (time.pairs < 2) return 'too few runs';
  if (!time.runs_needed) return 'unequal work';
  return `needs ${needed} runs`;
}

function conditions() {
  const runs = report.once ? 'one run, in which the sides took turns'
    : `${count(report.a_runs, 'run')} without Hone and ${report.b_runs} with it`;
  return [
    report.device,
    compared && runs,
    report.cache && `${report.cache} driver cache`,
    report.settings,
    report.output === 'same' && 'same output',
    report.pictures === 'same' && `same pixels in ${count(report.same_pictures, 'frame')}`,
    report.hone_ns && `Hone's own time ${duration(report.hone_ns)}`,
    report.later?.hone_ns && `later ${duration(report.later.hone_ns)}`,
  ].filter(Boolean).join(' · ');
}

function bar(which, value, longest, text, whiskers) {
  const percent = (amount) => Math.min(100, (100 * amount) / longest);
  const length = element('div', `fill ${which}`);
  length.style.width = `${percent(value)}%`;
  const track = element('div', 'track', length);
  if (whiskers) {
    const whisker = element('div', 'interval');
    const [low, high] = whiskers.map(percent);
    whisker.style.left = `${low}%`;
    whisker.style.width = `${high - low}%`;
    track.append(whisker);
  }
  return element('div', 'bar', element('span', '', sideNames[which]), track,
    element('span', '', text));
}

const card = (label, figure, ...comparison) => element('div', 'card', element('h2', '', label),
  element('div', 'figure', figure), ...(compared ? comparison : []));

function timeCard(label, time) {
  const whiskers = time.low && [time.low * time.a_ns, time.high * time.a_ns];
  const reach = whiskers ? Math.min(whiskers[1], 2 * time.b_ns) : 0;
  const longest = Math.max(time.a_ns, time.b_ns, reach);
  return card(label, compared ? verdict(time) : duration(time[subject]),
    bar('a', time.a_ns, longest, duration(time.a_ns)),
    bar('b', time.b_ns, longest, duration(time.b_ns), whiskers),
    note([time.low && `Ratio ${interval(time)}`, remedy(time)].filter(Boolean).join(', ')));
}

function hitchCard(frames) {
  const [a, b] = [frames.a.hitches, frames.b.hitches];
  return card(`Hitches, over ${duration(frames.hitch_ns)}`,
    compared ? `${a} → ${b}` : String(frames[side].hitches),
    bar('a', a, Math.max(a, b, 1), String(a)), bar('b', b, Math.max(a, b, 1), String(b)),
    note(`In ${frames.a.count} and ${frames.b.count} frames. May differ by chance`));
}

const measures = {
  frame_time: 'Frame time',
  worst_frame_time: 'Worst 1% of frames',
  wall_time: 'Wall time',
  creation_time: 'Creation time',
  gpu_time: 'GPU time',
};

function cardsOf(launch) {
  const cards = [];
  for (const key of new Set([report.lead, ...Object.keys(measures)])) {
    if (launch[key].a_ns || launch[key].b_ns) cards.push(timeCard(measures[key], launch[key]));
    if (key === 'worst_frame_time' && launch.frames) cards.push(hitchCard(launch.frames));
  }
  return cards;
}

function describeStage(stage) {
  const passes = list(stage.passes).join(', ');
  return note(`${stage.stage} ${stage.variant ?? stage.hash ?? ''}${passes && `: ${passes}`}`);
}

function describeVariant(variant) {
  const values = list(variant.values).map((word) => `${word.offset}=${word.value}`).join(' ');
  const { original_ns: before, variant_ns: after } = variant;
  const gain = variant.state === 'kept' && before > 0 && after > 0
    ? `, ${duration(before)} → ${duration(after)} a dispatch, ${round(before / after)}× the speed`
    : '';
  return note(`variant ${values}: ${variant.state}${gain}`);
}

function nameCell(pipeline) {
  const stages = list(pipeline.stages);
  const summary = element('summary', 'quiet',
    stages.map((stage) => `${stage.stage} ${stage.hash ?? 'without code'}`).join(', '));
  const key = note(`key ${pipeline.key}`);
  return [
    element('div', 'name', pipeline.name),
    stages.length
      ? element('details', '', summary, key, ...stages.map(describeStage))
      : note(pipeline.kind === 'group' ? 'timed together' : ''),
    ...pipeline.variants.map(describeVariant),
    pipeline.lacks_turns ? note('could not take turns') : '',
  ];
}

const instructionsCell = ({ instructions_before: before, instructions_after: after }) =>
  [before ? `${before} → ${after ?? '?'}` : '–'];

// A column is its heading, its class, a row's value to sort by, and a row's cell.
const later = (row, show) => (row.later ? [element('div', 'quiet later', ...show(row.later))] : []);
const timeColumn = (heading, className, value) => [heading, className, value,
  (row) => [duration(value(row)), ...later(row, (times) => [`later ${duration(value(times))}`])]];

function measureColumns(label, key) {
  if (!compared) return [timeColumn(`${label} time`, 'wide', (row) => row[key][subject])];
  return [
    timeColumn(`${label} without`, 'before', (row) => row[key].a_ns),
    timeColumn(`${label} with Hone`, '', (row) => row[key].b_ns),
    [`${label} ratio`, 'wide', (row) => row[key].ratio,
      (row) => [verdict(row[key]), note(interval(row[key])),
        ...later(row, (times) => ['later ', verdict(times[key])])]],
  ];
}

const creationColumns = [
  timeColumn("Hone's time", 'optional', (row) => row.hone_ns),
  ...measureColumns('Creation', 'creation_time'),
];
const columns = [
  ['Pipeline', '', (row) => row.name, nameCell],
  ['Share of GPU time', '', (row) => row.gpu_share,
    (row) => [row.gpu_share ? share(row.gpu_share) : '–']],
  ['Instructions', 'size optional', (row) => row.instructions_before, instructionsCell],
  ...(report.once ? [] : creationColumns),
  ...measureColumns('GPU', 'gpu_time'),
];
const table = find('pipelines');
const rows = report.pipelines;
let rowsWanted = 50;
let isUnfolded = false;

function matches(row, words) {
  const hashes = list(row.stages).map((stage) => stage.hash);
  return [row.name, row.key, ...hashes].join(' ').toLowerCase().includes(words);
}

// A search also looks through the folded rows.
function showRows() {
  const words = find('filter').value.trim().toLowerCase();
  const found = rows.filter((row) => (words ? matches(row, words) : isUnfolded || !row.folded));
  table.tBodies[0].replaceChildren(...found.slice(0, rowsWanted).map((row) => element('tr', '',
    ...columns.map(([, className, , cell]) => element('td', className, ...cell(row))))));
  find('more').hidden = found.length <= rowsWanted;
  find('unfold').hidden = Boolean(words) || found.length === rows.length;
}

function describeFolded() {
  const folded = rows.filter((row) => row.folded);
  const part = folded.reduce((sum, row) => sum + row.gpu_share, 0);
  return `Show ${count(folded.length, 'row')} with little time` +
    (compared ? ' and no clear change' : '') + (part ? `: ${share(part)} of GPU time` : '');
}

// Names start from A and numbers from the largest. What was not measured stays last.
function sortBy(heading, value) {
  const order = heading.getAttribute('aria-sort');
  const ascending = order ? order === 'descending' : heading.cellIndex === 0;
  for (const other of table.tHead.rows[0].cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
  rows.sort((first, second) => {
    const [a, b] = [value(first), value(second)];
    if (!a || !b) return !a - !b;
    const difference = typeof a === 'string' ? a.localeCompare(b, 'en', { numeric: true }) : a - b;
    return ascending ? difference : -difference;
  });
  showRows();
}

function columnHeading([label, className, value]) {
  const heading = element('th', className, element('button', '', label));
  heading.addEventListener('click', () => sortBy(heading, value));
  return heading;
}

document.title = `Hone report: ${report.command}`;
fill('headline', report.conclusion);
fill('command', report.command);
fill('conditions', conditions());
fill('warnings', ...report.warnings.filter((warning) => warning !== report.conclusion)
  .map((warning) => element('p', 'warning', warning)));
fill('chart', ...cardsOf(report));
if (report.later) {
  for (const heading of document.querySelectorAll('.launch')) heading.hidden = false;
  fill('later', ...cardsOf(report.later));
}
if (compared) {
  const bars = report.once ? 'estimates from the turns of each side' : 'medians';
  fill('notes', element('p', '', `Bars are ${bars}. A ratio is the time with Hone over the time ` +
    `without; whiskers and ranges give its ${100 * report.confidence}% confidence interval.`));
}
fill('notes', ...report.notes.map((text) => element('p', '', text)));
if (report.skip_shaders) {
  find('skip').hidden = false;
  fill('skip-line', `hone_optimizer.skip_shaders = ${report.skip_shaders === true
    ? '(too long for this page: the JSON report has it)' : report.skip_shaders}`);
}
if (rows.length < report.row_count) {
  fill('extent', `${rows.length} of ${report.row_count}: the costliest, and some that changed. ` +
    'The JSON report has them all.');
}
find('filter').addEventListener('input', showRows);
find('more').addEventListener('click', () => {
  rowsWanted *= 3;
  showRows();
});
fill('unfold', describeFolded());
find('unfold').addEventListener('click', () => {
  isUnfolded = true;
  showRows();
});
table.classList.toggle('roomy', report.once);
table.tHead.append(element('tr', '', ...columns.map(columnHeading)));
showRows();
