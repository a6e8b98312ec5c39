package io.github.warpsim.core.internal.exec;

import java.util.List;

/**
 * A call that has not returned.
 *
 * @param from the block that it ends
 * @param next the block that it returns to
 * @param results the caller's varying words that receive the results
 */
public record CallSite(CodeBlock from, CodeBlock next, List<Value> results) {}
