package io.github.warpsim.cli.internal.html;

/** A labelled bar, whose length is a percentage. */
public record Bar(String label, String value, long percent, boolean marked) {
  static Bar of(String label, String value, double fraction, boolean marked) {
    return new Bar(label, value, Math.round(100 * Math.min(1, fraction)), marked);
  }
}
