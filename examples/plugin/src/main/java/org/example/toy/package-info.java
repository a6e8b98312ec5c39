/** An example plugin, built outside warpsim against its published artifacts. */
package org.example.toy;
