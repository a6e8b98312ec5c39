/**
 * Closed-form performance models: the valley of Guz et al., the hit-rate curves it rests on, and
 * the roofline. Start at {@link io.github.warpsim.analytic.ValleyModel}.
 */
@NullMarked
package io.github.warpsim.analytic;

import org.jspecify.annotations.NullMarked;
