/** The SIMT mode of Huawei's Ascend 950, whose Data Caches are not coherent. */
@NullMarked
package io.github.warpsim.plugins.ascend;

import org.jspecify.annotations.NullMarked;
