/** Internal: skips steady periods and reuses repeated collectives, without the engine or any plugin seeing it. */
@NullMarked
package dev.weir.emulator.fastforward;

import org.jspecify.annotations.NullMarked;
