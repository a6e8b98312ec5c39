// The equations of ValleyModel and Regions, so that the page needs no server. A test runs both
// versions on the same models and compares them.

function localMissRate(m, cacheBytes, threads) {
  if (m.hitRates) {
    return cacheBytes === 0 ? 1 : 1 - tableHitRate(m.hitRates.rows, threads * (m.hitRates.cacheBytes / cacheBytes));
  }
  return m.hitRate !== null ? 1 - m.hitRate : Math.pow(cacheBytes / (threads * m.betaBytes) + 1, 1 - m.alpha);
}

function tableHitRate(rows, threads) {
  const next = rows.findIndex(row => threads < row.threads);
  if (next <= 0) return rows.at(next).hitRate;
  const [below, above] = [rows[next - 1], rows[next]];
  const along = Math.log(threads / below.threads) / Math.log(above.threads / below.threads);
  return below.hitRate + along * (above.hitRate - below.hitRate);
}

function missRate(m, cacheBytes, threads) {
  if (m.sharedFraction === 0) return localMissRate(m, cacheBytes, threads);
  const held = Math.min(cacheBytes, m.sharedBytes);
  return m.sharedFraction * (1 - held / m.sharedBytes)
    + (1 - m.sharedFraction) * localMissRate(m, cacheBytes - held, threads);
}

function pointAt(m, threads) {
  const privateMiss = m.privateCaches === 0 ? 1 : missRate(m, m.privateCacheBytes, threads / m.privateCaches);
  const miss = Math.min(privateMiss, missRate(m, m.cacheBytes, threads));
  const accessCycles =
    (1 - privateMiss) * m.privateHitCycles + (privateMiss - miss) * m.hitCycles + miss * m.missCycles;
  const wait = accessCycles * m.memoryFraction / m.loadsInFlight + m.stallCycles;
  const utilisation = Math.min(1, threads / (m.processingElements * (1 + wait / m.cpi)));
  const computeBound = m.processingElements * m.clockHz / m.cpi * utilisation;
  const bandwidthBound = (m.bandwidthBytesPerSecond ?? Infinity) / (m.memoryFraction * m.operandBytes * miss);
  return {
    threads,
    hitRate: 1 - miss,
    gops: Math.min(computeBound, bandwidthBound) / 1e9,
    atWall: bandwidthBound < computeBound,
  };
}

// Every thread count is tried, or an even sample of them if that would make a slider lag.
function landmarksOf(m) {
  const tolerance = m.hitRates ? 0.02 : 1e-9;
  const count = Math.min(m.maxThreads, 1 << 17);
  const points = Array.from({length: count}, (_, i) => pointAt(m, Math.round((i + 1) * m.maxThreads / count)));
  const highest = list => list.reduce((top, point) => point.gops >= top.gops ? point : top);
  const highestAfter = points.map(point => point.gops);
  for (let i = count - 2; i >= 0; i--) highestAfter[i] = Math.max(highestAfter[i], highestAfter[i + 1]);
  let [floorIndex, largestDip, highestBefore] = [-1, tolerance, 0];
  points.forEach((point, i) => {
    highestBefore = Math.max(highestBefore, point.gops);
    const dip = 1 - point.gops / Math.min(highestBefore, highestAfter[i]);
    if (dip > largestDip) [floorIndex, largestDip] = [i, dip];
  });
  const best = points.find(point => point.gops === highestAfter[0]);
  const wall = points.find(point => point.atWall);
  if (floorIndex >= 0) {
    const peak = highest(points.slice(0, floorIndex));
    const recovery = points.slice(floorIndex).find(point => point.gops >= peak.gops);
    return {shape: recovery ? 'valley' : 'never-recovers', peak, floor: points[floorIndex], recovery, wall, best};
  }
  return points.at(-1).gops < best.gops * (1 - tolerance)
    ? {shape: 'decline', peak: highest(points), wall, best}
    : {shape: 'no-valley', wall, best};
}
