package io.github.warpsim.cli.internal.text;

import io.github.warpsim.core.Severity;

/** Emphasis for a terminal; with no colour, text passes unchanged. */
public record Style(boolean colour) {

  /** Returns a terminal's cursor to the start of its line, and clears the line. */
  public static final String ERASE_LINE = "\r\033[K";

  /** Returns a heading or a key figure. */
  public String strong(String text) {
    return paint("1", text);
  }

  /** Returns an aside. */
  String faint(String text) {
    return paint("2", text);
  }

  /** Returns text in the colour of a severity. */
  String of(Severity severity, String text) {
    return switch (severity) {
      case ERROR -> paint("1;31", text);
      case WARNING -> paint("1;33", text);
      case ADVICE -> paint("1;36", text);
    };
  }

  private String paint(String code, String text) {
    return colour ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
}
