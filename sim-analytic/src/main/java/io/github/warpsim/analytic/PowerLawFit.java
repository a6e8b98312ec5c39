package io.github.warpsim.analytic;

/**
 * The result of fitting equation (0) to measured hit rates.
 *
 * @param law the nearest power law
 * @param residual the root mean square of its errors in hit rate; a working set that stops fitting
 *     all at once, as a loop's does, leaves a large one
 */
public record PowerLawFit(PowerLaw law, double residual) {}
