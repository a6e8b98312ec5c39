/** The commands that run a workload, describe a chip or set a user up. */
@NullMarked
package io.github.warpsim.cli.internal.command;

import org.jspecify.annotations.NullMarked;
