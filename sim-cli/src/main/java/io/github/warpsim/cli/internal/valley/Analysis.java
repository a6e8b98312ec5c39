package io.github.warpsim.cli.internal.valley;

import io.github.warpsim.analytic.AreaBudget;
import io.github.warpsim.analytic.OperatingPoint;
import io.github.warpsim.analytic.PowerLawFit;
import io.github.warpsim.analytic.Sample;
import io.github.warpsim.analytic.Study.Variant;
import io.github.warpsim.analytic.ValleyCurve;
import java.util.List;
import java.util.Optional;

/**
 * All that the command has worked out, ready for any of its renderings.
 *
 * @param main the curve of the model as it was given, on its first machine
 * @param curves those to show: the main one, or a family
 * @param fit the power law nearest to measured hit rates
 * @param area the costs from which the last curve's machine was found
 * @param kernel the launch that the model was measured from
 */
record Analysis(
    String title,
    ValleyCurve main,
    List<Curve> curves,
    Optional<PowerLawFit> fit,
    Optional<AreaBudget> area,
    Optional<MeasuredKernel> kernel) {

  private static final int PLOTTED_STEPS = 96;

  /** A curve and its name. */
  record Curve(String label, ValleyCurve curve) {
    static Curve of(Variant variant) {
      return new Curve(variant.label(), variant.model().curve());
    }

    List<OperatingPoint> points() {
      return curve.points(PLOTTED_STEPS);
    }
  }

  /** Points that do not come from the equations, in order of threads. */
  record Samples(String label, List<Sample> points) {}

  List<Samples> samples() {
    return kernel.map(MeasuredKernel::samples).orElse(List.of());
  }
}
