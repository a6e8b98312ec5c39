package io.github.warpsim.core.spi;

/** The two ends of a copy. */
public enum Transfer {
  /** From ordinary host memory. */
  PAGEABLE_TO_DEVICE,
  /** From page-locked host memory. */
  PINNED_TO_DEVICE,
  /** To ordinary host memory. */
  DEVICE_TO_PAGEABLE,
  /** To page-locked host memory. */
  DEVICE_TO_PINNED,
  /** Within the chip's memory. */
  DEVICE_TO_DEVICE,
  /** Within the host's memory. */
  HOST_TO_HOST
}
