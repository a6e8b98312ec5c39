package io.github.warpsim.core.internal.machine;

/** How many registers an instruction reads from each bank, apart from those that it reuses. */
public record BankReads(int even, int odd) {}
