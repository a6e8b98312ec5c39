package io.github.warpsim.ptx.internal.parse;

/**
 * A token.
 *
 * @param text for a dotted name, without its dot; for a string, its value
 */
record Token(Kind kind, String text, int line) {
  enum Kind {
    NAME,
    DOTTED,
    NUMBER,
    STRING,
    PUNCTUATION,
    END
  }

  private static final int LONGEST_QUOTED = 80;

  boolean is(String punctuation) {
    return kind == Kind.PUNCTUATION && text.equals(punctuation);
  }

  /** Returns how a message refers to it. */
  String described() {
    String shown =
        text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
    return switch (kind) {
      case END -> "the end of the file";
      case STRING -> "a string";
      case DOTTED -> "'." + shown + "'";
      default -> "'" + shown + "'";
    };
  }
}
