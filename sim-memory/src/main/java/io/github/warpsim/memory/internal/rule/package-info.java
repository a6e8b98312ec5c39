/** The coalescers and bank models that come with the simulator, a class for each rule. */
@NullMarked
package io.github.warpsim.memory.internal.rule;

import org.jspecify.annotations.NullMarked;
