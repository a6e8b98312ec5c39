package io.github.warpsim.analytic;

import java.util.Map;

/**
 * A fixed chip area to divide between processing elements, the register file and the shared cache.
 * The unit of area is the caller's.
 *
 * @param total the area to spend
 * @param perProcessingElement the area of one processing element
 * @param perThread the area of one thread's registers
 * @param perCacheByte the area of one byte of shared cache
 */
public record AreaBudget(
    double total, double perProcessingElement, double perThread, double perCacheByte) {

  // The search lays a grid over the three shares, then finer ones around the best point so far.
  private static final int GRID_STEPS = 20;
  private static final int REFINEMENTS = 4;
  private static final double ZOOM = 0.2;
  private static final int THREAD_STEPS = 128;

  /** Refuses costs out of range, and an area too small for any machine. */
  public AreaBudget {
    Range.POSITIVE.check("total", total);
    Range.POSITIVE.check("perProcessingElement", perProcessingElement);
    Range.POSITIVE.check("perThread", perThread);
    Range.POSITIVE.check("perCacheByte", perCacheByte);
    if (total < perProcessingElement + perThread) {
      throw new ModelException("total must have room for one processing element and one thread");
    }
  }

  /** Returns the area that a model's machine takes. */
  public double areaOf(ValleyModel model) {
    return model.get(Parameter.PROCESSING_ELEMENTS) * perProcessingElement
        + model.get(Parameter.MAX_THREADS) * perThread
        + model.get(Parameter.CACHE_BYTES) * perCacheByte;
  }

  /**
   * Returns {@code base} with the processing elements, thread contexts and cache that fit the area
   * and run its workload fastest, at their best thread count. The search is on ever finer grids,
   * down to 0.004% of the area, so an optimum narrower than the first (2.5%) can be missed.
   */
  public ValleyModel bestSplit(ValleyModel base) {
    Design best = design(base, 0, 0);
    double elementCentre = 0.5;
    double registerCentre = 0.5;
    double step = 0.5 / GRID_STEPS;
    for (int refinement = 0; refinement <= REFINEMENTS; refinement++) {
      for (int i = -GRID_STEPS; i <= GRID_STEPS; i++) {
        for (int j = -GRID_STEPS; j <= GRID_STEPS; j++) {
          best = better(best, base, elementCentre + i * step, registerCentre + j * step);
        }
      }
      elementCentre = best.elementShare();
      registerCentre = best.registerShare();
      step *= ZOOM;
    }
    return best.model();
  }

  private Design better(Design best, ValleyModel base, double elementShare, double registerShare) {
    if (elementShare < 0 || registerShare < 0 || elementShare + registerShare > 1) {
      return best;
    }
    Design candidate = design(base, elementShare, registerShare);
    return candidate.gops() > best.gops() ? candidate : best;
  }

  /** The shares are of what is left once the first element and thread are paid for. */
  private Design design(ValleyModel base, double elementShare, double registerShare) {
    double spare = total - perProcessingElement - perThread;
    double elements = 1 + Math.floor(spare * elementShare / perProcessingElement);
    double threads =
        Math.min(ValleyModel.THREAD_LIMIT, 1 + Math.floor(spare * registerShare / perThread));
    double cacheArea = Math.max(0, total - elements * perProcessingElement - threads * perThread);
    ValleyModel model =
        base.with(
            Map.of(
                Parameter.PROCESSING_ELEMENTS, elements,
                Parameter.MAX_THREADS, threads,
                Parameter.CACHE_BYTES, Math.floor(cacheArea / perCacheByte)));
    double gops =
        ValleyCurve.geometricSteps(model.maxThreads(), THREAD_STEPS)
            .mapToDouble(n -> model.at(n).gops())
            .max()
            .orElseThrow();
    return new Design(elementShare, registerShare, model, gops);
  }

  private record Design(
      double elementShare, double registerShare, ValleyModel model, double gops) {}
}
