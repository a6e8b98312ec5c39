/** The tests that every architecture must pass, for its plugin to inherit. */
@NullMarked
package io.github.warpsim.testkit;

import org.jspecify.annotations.NullMarked;
