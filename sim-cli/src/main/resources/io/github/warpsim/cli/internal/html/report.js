"use strict";

// Choosing a line shows its details. At first that is the hottest line with a finding, or the hottest.
for (const kernel of document.querySelectorAll(".kernel")) {
  const rows = [...kernel.querySelectorAll(".row[aria-controls]")];
  const choose = (chosen) => {
    for (const row of rows) {
      row.setAttribute("aria-expanded", row === chosen);
      document.getElementById(row.getAttribute("aria-controls")).hidden = row !== chosen;
    }
  };
  rows.forEach((row) => row.addEventListener("click", () => choose(row)));
  const interest = (row) => Number(row.dataset.heat) + (Number(row.dataset.findings) > 0 ? 100 : 0);
  if (rows.length > 0) {
    const first = rows.reduce((best, row) => (interest(row) > interest(best) ? row : best));
    choose(first);
    const listing = first.parentElement;
    listing.scrollTop = first.offsetTop - listing.offsetTop - listing.clientHeight / 2;
  }
}

// The roof rises with the operations for each byte from DRAM, and is flat from the ridge on.
for (const element of document.querySelectorAll(".roofline")) {
  const { intensity, gops, ridge, roofHere } = JSON.parse(element.dataset.launch);
  const peak = roofHere / Math.min(1, intensity / ridge);
  const xs = [...new Set([Math.min(intensity, ridge) / 8, intensity, ridge, Math.max(intensity, ridge) * 8])].sort((a, b) => a - b);
  const colour = (name) => () => getComputedStyle(element).getPropertyValue(name);
  const short = (value) => (value === null || Math.log10(value) % 1 !== 0 ? "" : value >= 1000 ? value / 1000 + "k" : value);
  const axis = (label) => ({
    label, labelSize: 18, size: 38, stroke: colour("--faint"), grid: { show: false }, ticks: { stroke: colour("--rule"), size: 4 },
    values: (chart, ticks) => ticks.map(short),
  });
  const chart = new uPlot(
    {
      width: element.clientWidth, height: 170, legend: { show: false }, cursor: { show: false },
      scales: { x: { time: false, distr: 3 }, y: { distr: 3 } },
      axes: [axis("operations a byte"), axis("GOPS")],
      series: [
        {},
        { stroke: colour("--accent"), width: 2, points: { show: false } },
        { stroke: colour("--hot"), points: { show: true, size: 9, fill: colour("--hot") } },
      ],
    },
    [xs, xs.map((x) => peak * Math.min(1, x / ridge)), xs.map((x) => (x === intensity ? gops : null))],
    element,
  );
  addEventListener("resize", () => chart.setSize({ width: element.clientWidth, height: chart.height }));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => chart.redraw());
}
