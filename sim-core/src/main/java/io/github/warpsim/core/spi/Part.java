package io.github.warpsim.core.spi;

/**
 * A variant that a parameter can choose by name.
 *
 * @param kind the interface that it implements, usually a factory
 * @param name what a parameter gives to choose it, in either letter case
 * @param value the variant
 */
public record Part<T>(Class<T> kind, String name, T value) {}
