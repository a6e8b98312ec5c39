// Joins the sliders, the model and the chart. `page` holds the data that warpsim wrote.

const COLOURS = ['#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#888888'];
const SLIDER_STEPS = 1000;
const model = {...page.model};
const sliders = [...document.querySelectorAll('input[type=range]')];
let landmarks;
let chart;

const round = value => (value >= 1000 ? Math.round(value) : Number(value.toPrecision(4))).toLocaleString('en');
const sliderOf = input => page.sliders.find(slider => slider.key === input.name);

function valueAt(slider, step) {
  if (slider.key === 'bandwidthBytesPerSecond' && step === SLIDER_STEPS) return null;
  const along = step / SLIDER_STEPS;
  const value = slider.min === 0 ? slider.max * along : slider.min * Math.pow(slider.max / slider.min, along);
  return slider.whole ? Math.round(value) : Number(value.toPrecision(3));
}

function stepOf(slider, value) {
  if (value === null) return SLIDER_STEPS;
  return SLIDER_STEPS
    * (slider.min === 0 ? value / slider.max : Math.log(value / slider.min) / Math.log(slider.max / slider.min));
}

function threadCounts() {
  const steps = Array.from({length: 401}, (_, i) => i / 400);
  const counts = [
    ...steps.flatMap(along => [Math.pow(model.maxThreads, along), Math.max(1, model.maxThreads * along)]),
    ...page.samples.flatMap(series => series.points.map(point => point.threads)),
  ];
  return [...new Set(counts.map(Math.round))].sort((a, b) => a - b);
}

function chartData() {
  const threads = threadCounts();
  const curve = m => threads.map(n => n <= m.maxThreads ? pointAt(m, n).gops : null);
  const measured = series => threads.map(n => series.points.find(point => point.threads === n)?.gops ?? null);
  return [threads, curve(model), ...page.fixed.map(fixed => curve(fixed.model)), ...page.samples.map(measured)];
}

function shadeValley(plot) {
  if (!landmarks.floor) return;
  const [from, to] = [landmarks.peak.threads, landmarks.recovery?.threads ?? model.maxThreads]
    .map(threads => plot.valToPos(threads, 'x', true));
  plot.ctx.save();
  plot.ctx.fillStyle = '#fbeedd';
  plot.ctx.fillRect(from, plot.bbox.top, to - from, plot.bbox.height);
  plot.ctx.restore();
}

function newChart() {
  const place = document.getElementById('chart');
  const colour = index => COLOURS[index % COLOURS.length];
  const value = (_, gops) => gops === null ? '' : round(gops);
  const logarithmic = document.getElementById('logarithmic').checked;
  chart?.destroy();
  chart = new uPlot({
    width: place.clientWidth,
    height: 400,
    scales: {x: {time: false, distr: logarithmic ? 3 : 1, log: 2}, y: {range: (_, low, high) => [0, high * 1.05]}},
    axes: [{label: 'threads', space: 70}, {label: 'GOPS', size: 64}],
    series: [
      {label: 'threads'},
      {label: 'the sliders', stroke: '#0072b2', width: 3, value},
      ...page.fixed.map((fixed, i) => ({label: fixed.label, stroke: colour(i), dash: [6, 4], value})),
      ...page.samples.map((series, i) => ({
        label: series.label,
        stroke: colour(page.fixed.length + i),
        paths: () => null,
        points: {show: true, size: 9, fill: colour(page.fixed.length + i)},
        value,
      })),
    ],
    hooks: {drawClear: [shadeValley]},
  }, chartData(), place);
}

function showNumbers() {
  landmarks = landmarksOf(model);
  document.getElementById('shape').textContent = landmarks.shape;
  for (const name of ['peak', 'floor', 'recovery', 'wall', 'best']) {
    const point = landmarks[name];
    document.getElementById(name).textContent =
      point ? `${round(point.gops)} GOPS at ${point.threads.toLocaleString('en')} threads` : 'none';
  }
  for (const input of sliders) {
    const [slider, value] = [sliderOf(input), model[input.name]];
    input.value = stepOf(slider, value);
    input.nextElementSibling.textContent = value === null ? 'unlimited' : `${round(value / slider.per)} ${slider.unit}`;
  }
}

function redraw() {
  showNumbers();
  newChart();
}

for (const input of sliders) {
  input.addEventListener('input', () => {
    model[input.name] = valueAt(sliderOf(input), Number(input.value));
    model.missCycles = Math.max(model.missCycles, model.hitCycles);
    showNumbers();
    chart.setData(chartData());
  });
}
document.getElementById('reset').addEventListener('click', () => {
  Object.assign(model, page.model);
  redraw();
});
document.getElementById('logarithmic').addEventListener('change', newChart);
window.addEventListener('resize', newChart);
redraw();
