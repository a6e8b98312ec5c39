package io.github.warpsim.host.cudart;

import io.github.warpsim.host.bridge.Peer;
import java.util.Set;

/**
 * Decides which calls a program may repeat without waiting for the answer, so that a loop of small
 * launches does not switch between the two processes for each.
 *
 * <p>Such a call has succeeded, and is sure to succeed again, since a kernel's fault is returned
 * only by a call that waits for the device. The program cannot tell that it is ahead, because it
 * shares no memory with the device. Any call that could change either fact ends the permission.
 */
final class Pipelining {
  /** Whether these succeed depends on nothing that they, or the {@link #NEUTRAL} ones, change. */
  private static final Set<String> ROUTINE =
      Set.of(
          "launch",
          "cudaGetLastError",
          "cudaPeekAtLastError",
          "cudaEventRecord",
          "cudaMemset",
          "cudaMemsetAsync");

  /** These need their answer, and leave the permissions as they are if they succeed. */
  private static final Set<String> NEUTRAL =
      Set.of(
          "cudaDeviceSynchronize",
          "cudaStreamSynchronize",
          "cudaEventSynchronize",
          "cudaEventElapsedTime",
          "cudaMemcpy");

  /** A longer launch gains nothing, and would keep a program that has died from its report. */
  private static final long MOST_INSTRUCTIONS = 20_000;

  private final Context context;

  Pipelining(Context context) {
    this.context = context;
  }

  /** Returns the warp instructions of the device's launches so far. */
  long instructions() {
    return context.hasDevice() ? context.device().journal().warpInstructions() : 0;
  }

  /** Hears of a call of the runtime, and of the {@link #instructions} before it. */
  void served(String call, long result, long instructionsBefore) {
    if (!context.peer.isWaiting() || result != 0 || !context.host.isAtRest()) {
      return;
    }
    if (NEUTRAL.contains(call)) {
      context.peer.setLater(Peer.Later.UNCHANGED);
    } else if (ROUTINE.contains(call) && !context.buffers.anyReachable()) {
      context.peer.setLater(
          instructions() - instructionsBefore <= MOST_INSTRUCTIONS
              ? Peer.Later.REPEATS_GO_AHEAD
              : Peer.Later.UNCHANGED);
    }
  }
}
