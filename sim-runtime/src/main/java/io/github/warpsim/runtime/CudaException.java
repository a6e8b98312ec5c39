package io.github.warpsim.runtime;

import io.github.warpsim.core.WarpsimException;

/** A call that CUDA would refuse. The call has changed nothing on the device. */
public final class CudaException extends WarpsimException {
  private static final long serialVersionUID = 1;

  private final CudaError error;

  /** Creates an exception whose message is the cause and then the error's name. */
  public CudaException(CudaError error, String cause) {
    super(cause + " (" + error.cudaName() + ")");
    this.error = error;
  }

  /** Returns the error that CUDA would return. */
  public CudaError error() {
    return error;
  }
}
