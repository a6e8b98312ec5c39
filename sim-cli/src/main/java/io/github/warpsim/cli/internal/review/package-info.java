/** What a CI job needs around a report: comparison, gates, accepted findings and SARIF. */
@NullMarked
package io.github.warpsim.cli.internal.review;

import org.jspecify.annotations.NullMarked;
