/** The sweep command, on this machine or on a Slurm cluster. */
@NullMarked
package io.github.warpsim.cli.internal.sweep;

import org.jspecify.annotations.NullMarked;
