package io.github.warpsim.core.spi;

import io.github.warpsim.core.Dim3;
import java.util.List;

/**
 * A resident block. The instance is reused for later blocks, so copy what you keep. Implemented by
 * the simulator only.
 */
public interface BlockView {
  /** Returns the SM that it runs on. */
  int sm();

  /** Returns its place among its SM's resident blocks. */
  int slot();

  /** Returns its linear index in the grid. */
  long index();

  /** Returns its {@code blockIdx}. */
  Dim3 position();

  /** Returns its warps, in order. */
  List<? extends WarpView> warps();
}
