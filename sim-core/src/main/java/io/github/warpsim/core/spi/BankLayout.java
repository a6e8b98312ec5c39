package io.github.warpsim.core.spi;

/** How shared memory is dealt out to banks: so many bytes to each in turn. */
public record BankLayout(int banks, int bytes) {}
