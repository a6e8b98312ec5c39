package io.github.warpsim.core.spi;

/**
 * A memory hierarchy reduced to what the valley model and the roofline need: a cache private to
 * each SM, a cache that they share, and memory. Latencies are from issue to use, on an idle chip.
 *
 * @param lineBytes the unit in which the caches give out room: a power of two from 4 to 128
 * @param privateBytes what one SM's cache can hold of this launch's global loads; may be 0
 * @param sharedBytes the distinct bytes that the shared cache can hold; may be 0
 * @param bytesPerCycle off-chip bandwidth; may be infinite
 * @param offChipBytes what the launch read from memory and wrote to it
 */
public record CacheOutline(
    int lineBytes,
    long privateBytes,
    double privateCycles,
    long sharedBytes,
    double sharedCycles,
    double memoryCycles,
    double bytesPerCycle,
    long offChipBytes) {}
