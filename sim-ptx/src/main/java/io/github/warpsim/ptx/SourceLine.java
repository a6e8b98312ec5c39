package io.github.warpsim.ptx;

/** A line of a source file, or of the PTX where there is no line information. */
public record SourceLine(String file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
