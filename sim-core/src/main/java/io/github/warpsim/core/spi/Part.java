package io.github.warpsim.core.spi;

/**
 * A variant that a parameter can choose by name.
 *
 * @param kind the interface that it implements, usually a factory
 */
public record Part<T>(Class<T> kind, String name, T value) {}
