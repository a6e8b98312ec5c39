package io.github.warpsim.core;

/** Input that cannot be simulated. The message gives the place, the cause and the next step. */
public class WarpsimException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public WarpsimException(String message) {
    super(message);
  }

  public WarpsimException(String message, Throwable cause) {
    super(message, cause);
  }
}
