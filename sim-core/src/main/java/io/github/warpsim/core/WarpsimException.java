package io.github.warpsim.core;

/** Input that cannot be simulated. The message gives the place, the cause and the next step. */
public class WarpsimException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes a message for the user. */
  public WarpsimException(String message) {
    super(message);
  }

  /** Takes a message for the user, and what lay behind it. */
  public WarpsimException(String message, Throwable cause) {
    super(message, cause);
  }
}
