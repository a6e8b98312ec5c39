package io.github.warpsim.ptx;

/** PTX that is malformed or not supported. The message gives the place, cause and next step. */
public final class PtxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public PtxException(String file, int line, String problem) {
    super(file + ":" + line + ": " + problem);
  }
}
