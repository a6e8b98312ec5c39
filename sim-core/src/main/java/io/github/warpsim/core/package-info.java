/** The values that describe a launch and its outcome, shared by users and plugins. */
@NullMarked
package io.github.warpsim.core;

import org.jspecify.annotations.NullMarked;
