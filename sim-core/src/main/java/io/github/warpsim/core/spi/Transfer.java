package io.github.warpsim.core.spi;

/** The two ends of a copy. */
public enum Transfer {
  PAGEABLE_TO_DEVICE,
  PINNED_TO_DEVICE,
  DEVICE_TO_PAGEABLE,
  DEVICE_TO_PINNED,
  DEVICE_TO_DEVICE,
  HOST_TO_HOST
}
