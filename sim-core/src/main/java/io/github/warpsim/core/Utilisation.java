package io.github.warpsim.core;

/**
 * How busy a unit of the chip was during a launch.
 *
 * @param unit a short name, such as {@code dram} or {@code l1}
 * @param fraction the share of its peak rate, from 0 to 1
 */
public record Utilisation(String unit, double fraction) {}
