package io.github.warpsim.analytic;

/** A model was given a value that it has no meaning for. The message names the value. */
public final class ModelException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  ModelException(String message) {
    super(message);
  }
}
