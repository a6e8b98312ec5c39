package io.github.warpsim.core.spi;

import io.github.warpsim.core.Parameters;
import java.net.URL;
import java.util.List;

/** Offers one chip: a JSON file of numbers, and the code that builds a machine from them. */
public interface ArchitectureFactory {
  /** Returns the name that {@code --arch} takes, in lower case. */
  String name();

  /** Returns the chip's architecture file. */
  URL file();

  /**
   * Builds the chip for one device.
   *
   * @param parameters the file's values after the user's changes
   * @param parts what all plugins offer
   * @throws io.github.warpsim.core.WarpsimException if a parameter is out of range
   */
  Architecture create(Parameters parameters, List<Part<?>> parts);
}
