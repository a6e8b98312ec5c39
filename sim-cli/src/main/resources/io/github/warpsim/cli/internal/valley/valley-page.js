// Joins the sliders, the model and the chart. `page` holds the data that warpsim wrote.

const COLOURS = ['#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#888888'];
// Each step is large enough to change a value of three digits.
const SLIDER_STEPS = 200;
const MOVED = 'the sliders';
const byId = id => document.getElementById(id);
const fixed = page.curves.filter(curve => curve.drawn).map(curve => ({...curve, landmarks: landmarksOf(curve.model)}));
let start;
let model;
let controls;
let landmarks;
let chart;

const round = value => (value >= 1000 ? Math.round(value) : Number(value.toPrecision(4))).toLocaleString('en', {maximumSignificantDigits: 12});
const theme = name => getComputedStyle(document.body).getPropertyValue(name);
const add = (parent, name, properties) => parent.appendChild(Object.assign(document.createElement(name), properties));

function valueAt(slider, step) {
  if (slider.key === 'bandwidthBytesPerSecond' && step === SLIDER_STEPS) return null;
  const along = step / SLIDER_STEPS;
  const value = slider.min === 0 ? slider.max * along : slider.min * Math.pow(slider.max / slider.min, along);
  return slider.whole ? Math.round(value) : Number((value / slider.per).toPrecision(3)) * slider.per;
}

function stepOf(slider, value) {
  if (value === null) return SLIDER_STEPS;
  return SLIDER_STEPS
    * (slider.min === 0 ? value / slider.max : Math.log(value / slider.min) / Math.log(slider.max / slider.min));
}

function threadCounts() {
  const ends = [model, ...fixed.map(curve => curve.model)].map(m => m.maxThreads);
  const last = Math.max(...ends);
  const steps = Array.from({length: 401}, (_, i) => i / 400);
  const counts = [
    ...ends,
    ...steps.flatMap(along => [Math.pow(last, along), Math.max(1, last * along)]),
    ...page.samples.flatMap(series => series.points.map(point => point.threads)),
  ];
  return [...new Set(counts.map(Math.round))].sort((a, b) => a - b);
}

function chartData() {
  const threads = threadCounts();
  const curve = m => threads.map(n => n <= m.maxThreads ? pointAt(m, n).gops : null);
  const measured = series => threads.map(n => series.points.find(point => point.threads === n)?.gops ?? null);
  return [threads, curve(model), ...fixed.map(one => curve(one.model)), ...page.samples.map(measured)];
}

function shadeValley(plot) {
  if (!landmarks.floor) return;
  const [from, to] = [landmarks.peak.threads, landmarks.recovery?.threads ?? model.maxThreads]
    .map(threads => plot.valToPos(threads, 'x', true));
  plot.ctx.save();
  plot.ctx.globalAlpha = 0.14;
  plot.ctx.fillStyle = theme('--hot');
  plot.ctx.fillRect(from, plot.bbox.top, to - from, plot.bbox.height);
  plot.ctx.restore();
}

function markLaunch(plot) {
  if (!page.launchThreads) return;
  const mark = byId('launch') ?? add(plot.over, 'div', {id: 'launch', textContent: 'this launch'});
  const along = plot.valToPos(page.launchThreads, 'x') / plot.over.clientWidth;
  mark.hidden = along < 0 || along > 1.001;
  mark.className = along > 0.5 ? 'before' : 'after';
  mark.style.left = `${100 * along}%`;
}

function newChart() {
  const place = byId('chart');
  const colour = index => COLOURS[index % COLOURS.length];
  const value = (_, gops) => gops === null ? '' : round(gops);
  const lines = {stroke: theme('--rule'), width: 1};
  const axis = {stroke: theme('--faint'), grid: lines, ticks: lines, labelSize: 20};
  const narrow = getComputedStyle(place).position === 'sticky';
  chart?.destroy();
  chart = new uPlot({
    width: place.clientWidth,
    height: narrow ? Math.max(150, Math.round(0.35 * innerHeight)) : 400,
    padding: [12, 32, 0, 0],
    legend: {live: !narrow},
    scales: {x: {time: false, distr: byId('logarithmic').checked ? 3 : 1, log: 2}, y: {range: (_, low, high) => [0, high * 1.05]}},
    axes: [{...axis, label: 'threads', space: 70, size: 32}, {...axis, label: 'GOPS', size: 56}],
    series: [
      {label: 'threads'},
      {label: MOVED, stroke: theme('--accent'), width: 3, value},
      ...fixed.map((curve, i) => ({label: curve.label, stroke: colour(i), width: 1.5, dash: [6, 4], value})),
      ...page.samples.map((series, i) => ({
        label: series.label,
        stroke: colour(fixed.length + i),
        paths: () => null,
        points: {show: true, size: 9, fill: colour(fixed.length + i)},
        value,
      })),
    ],
    hooks: {drawClear: [shadeValley], draw: [markLaunch]},
  }, chartData(), place);
}

function showNumbers() {
  landmarks = landmarksOf(model);
  const moved = controls.some(({slider}) => model[slider.key] !== start.model[slider.key]);
  const rows = moved || !start.drawn ? [...fixed, {label: MOVED, landmarks}] : fixed;
  byId('landmarks').replaceChildren();
  for (const {label, landmarks: found} of rows) {
    const row = add(byId('landmarks'), 'tr');
    add(row, 'th', {textContent: label});
    add(row, 'td', {textContent: found.shape, className: 'words'});
    for (const point of [found.peak, found.floor, found.recovery, found.wall, found.best]) {
      add(row, 'td', {textContent: point ? `${round(point.gops)} (${round(point.threads)})` : '-'});
    }
  }
  // Of two that are as fast, the one that needs fewer threads wins.
  const [{label, landmarks: {best}}] =
    [...rows].sort(({landmarks: a}, {landmarks: b}) => b.best.gops - a.best.gops || a.best.threads - b.best.threads);
  byId('best').textContent = `${rows.length > 1 ? label + ', ' : ''}${round(best.gops)} GOPS at ${round(best.threads)} threads`;
  for (const {slider, input, output} of controls) {
    const value = model[slider.key];
    const shown = value === null ? 'unlimited' : `${round(value / slider.per)} ${slider.unit}`;
    output.textContent = shown === '1 cycles' ? '1 cycle' : shown;
    input.setAttribute('aria-valuetext', output.textContent);
  }
}

// Sets a value and moves its slider. A slider that the user is moving keeps its own position.
function set(key, value) {
  const {slider, input} = controls.find(control => control.slider.key === key);
  model[key] = value;
  input.value = stepOf(slider, value);
}

function addSlider(slider) {
  const label = add(byId('sliders'), 'label', {className: 'slider'});
  add(add(label, 'span', {textContent: slider.label}), 'code', {textContent: slider.key});
  const input = add(label, 'input', {type: 'range', name: slider.key, max: SLIDER_STEPS});
  input.addEventListener('input', () => {
    model[slider.key] = valueAt(slider, Number(input.value));
    // A miss takes at least as long as a hit, so each of the two pushes the other along.
    if (model.missCycles < model.hitCycles) set(slider.key === 'hitCycles' ? 'missCycles' : 'hitCycles', model[slider.key]);
    showNumbers();
    chart.setData(chartData());
  });
  // Several steps may round to one small count. A key passes over those that would change nothing.
  input.addEventListener('keydown', event => {
    const direction = {ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1}[event.key] ?? 0;
    let next = Number(input.value) + direction;
    for (; direction !== 0 && next > 0 && next < SLIDER_STEPS && valueAt(slider, next) === model[slider.key]; next += direction) {
      input.value = next;
    }
  });
  return {slider, input, output: add(label, 'output')};
}

function restart() {
  start = page.curves[byId('start').selectedIndex];
  model = {...start.model};
  byId('sliders').replaceChildren();
  controls = start.sliders.map(addSlider);
  controls.forEach(({slider}) => set(slider.key, model[slider.key]));
  showNumbers();
  newChart();
}

page.curves.forEach((curve, i) => add(byId('start'), 'option', {textContent: curve.label, selected: i === page.start}));
byId('start').closest('p').hidden = page.curves.length === 1;
byId('start').addEventListener('change', restart);
byId('restart').addEventListener('click', restart);
byId('logarithmic').addEventListener('change', newChart);
window.addEventListener('resize', newChart);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', newChart);
restart();
