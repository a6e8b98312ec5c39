package io.github.warpsim.analytic;

import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.hipparchus.optim.nonlinear.vector.leastsquares.LeastSquaresBuilder;
import org.hipparchus.optim.nonlinear.vector.leastsquares.LeastSquaresOptimizer.Optimum;
import org.hipparchus.optim.nonlinear.vector.leastsquares.LeastSquaresProblem;
import org.hipparchus.optim.nonlinear.vector.leastsquares.LevenbergMarquardtOptimizer;
import org.hipparchus.util.Pair;

/**
 * Fits alpha and beta by Levenberg-Marquardt. The unknowns are ln(alpha - 1) and ln(beta), which
 * keeps both in range and gives them a like scale.
 */
final class PowerLawFitter {
  // Data with a cliff drive alpha and beta to infinity together, where the law is an exponential.
  // Past this bound the curve no longer changes visibly.
  private static final double MAX_EXPONENT = 63;
  private static final double MIN_EXPONENT = 1e-6;
  private static final double MAX_LOG_BETA = 60;
  private static final int ITERATIONS = 200;

  private final List<HitRateTable.Row> rows;
  private final double[] bytesPerThread;

  private PowerLawFitter(HitRateTable table) {
    rows = table.rows();
    bytesPerThread = rows.stream().mapToDouble(row -> table.cacheBytes() / row.threads()).toArray();
  }

  static PowerLawFit fit(HitRateTable table) {
    if (table.rows().size() < 2) {
      throw new ModelException("fitting alpha and betaBytes needs two or more rows of hitRates");
    }
    PowerLawFitter fitter = new PowerLawFitter(table);
    return DoubleStream.of(0.5, 4, MAX_EXPONENT)
        .mapToObj(fitter::fitFrom)
        .min(Comparator.comparingDouble(PowerLawFit::residual))
        .orElseThrow();
  }

  private PowerLawFit fitFrom(double exponent) {
    // This beta puts the knee of the curve in the middle of the data.
    double beta = exponent * bytesPerThread[bytesPerThread.length / 2];
    LeastSquaresProblem problem =
        new LeastSquaresBuilder()
            .start(new double[] {Math.log(exponent), Math.log(beta)})
            .target(rows.stream().mapToDouble(row -> 1 - row.hitRate()).toArray())
            .model(this::missRatesAndSlopes)
            .parameterValidator(PowerLawFitter::bounded)
            .checker((iteration, previous, current) -> iteration >= ITERATIONS)
            .maxIterations(Integer.MAX_VALUE)
            .maxEvaluations(Integer.MAX_VALUE)
            .build();
    Optimum optimum = new LevenbergMarquardtOptimizer().optimize(problem);
    RealVector point = optimum.getPoint();
    PowerLaw law = new PowerLaw(1 + Math.exp(point.getEntry(0)), Math.exp(point.getEntry(1)));
    return new PowerLawFit(law, optimum.getRMS());
  }

  private Pair<RealVector, RealMatrix> missRatesAndSlopes(RealVector point) {
    double exponent = Math.exp(point.getEntry(0));
    double beta = Math.exp(point.getEntry(1));
    RealVector missRates = new ArrayRealVector(rows.size());
    RealMatrix slopes = new Array2DRowRealMatrix(rows.size(), 2);
    for (int i = 0; i < rows.size(); i++) {
      double share = bytesPerThread[i] / beta;
      double missRate = Math.exp(-exponent * Math.log1p(share));
      missRates.setEntry(i, missRate);
      slopes.setEntry(i, 0, -missRate * exponent * Math.log1p(share));
      slopes.setEntry(i, 1, missRate * exponent * share / (1 + share));
    }
    return new Pair<>(missRates, slopes);
  }

  private static RealVector bounded(RealVector point) {
    return new ArrayRealVector(
        new double[] {
          clamp(point.getEntry(0), Math.log(MIN_EXPONENT), Math.log(MAX_EXPONENT)),
          clamp(point.getEntry(1), -MAX_LOG_BETA, MAX_LOG_BETA)
        });
  }

  private static double clamp(double value, double low, double high) {
    return Math.max(low, Math.min(high, value));
  }
}
