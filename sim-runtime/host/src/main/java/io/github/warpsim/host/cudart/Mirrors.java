package io.github.warpsim.host.cudart;

import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.device.memory.Location;
import io.github.warpsim.files.text.Names;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * Keeps the device's view of registered memory in step with the program's. Such memory shares its
 * pages with whatever lies around it, so it cannot be mapped into the simulator; it is copied in
 * before it is used, and what changed is copied back.
 *
 * <p>Large ranges are mostly registered only to speed up copies. So that they do not slow down
 * every launch, one is kept in step for kernels only after the program has handed its address to
 * the device. A kernel that reaches it in any other way is refused.
 */
final class Mirrors {
  private static final int PIECE_BYTES = 1 << 18;

  private static final long MOST_BYTES_ALWAYS_IN_STEP = 1 << 20;

  // Flags of cudaHostRegister.
  private static final int MAPPED = 2;
  private static final int READ_ONLY = 8;

  private final Context context;
  private final Set<Buffer> inStep = new LinkedHashSet<>();
  private final Set<Buffer> onlyCopied = new LinkedHashSet<>();

  private record Piece(long address, ByteBuffer bytes) {}

  Mirrors(Context context) {
    this.context = context;
  }

  void add(Buffer buffer) {
    boolean forKernels =
        (buffer.flags() & MAPPED) != 0 || buffer.bytes() <= MOST_BYTES_ALWAYS_IN_STEP;
    (forKernels ? inStep : onlyCopied).add(buffer);
  }

  /** Notes that kernels may use an address, which may or may not be registered. */
  void expose(long address) {
    context.buffers.holding(address).filter(onlyCopied::remove).ifPresent(inStep::add);
  }

  void forget(Buffer buffer) {
    inStep.remove(buffer);
    onlyCopied.remove(buffer);
  }

  /** Runs a kernel with the buffers that it may use in step. */
  void aroundLaunch(List<ByteBuffer> arguments, Runnable launch) {
    for (ByteBuffer argument : arguments) {
      for (int at = 0;
          !onlyCopied.isEmpty() && at + Long.BYTES <= argument.limit();
          at += Long.BYTES) {
        expose(argument.getLong(at));
      }
    }
    List<Piece> before = new ArrayList<>();
    inStep.forEach(buffer -> before.addAll(pull(buffer.address(), buffer.bytes())));
    launch.run();
    before.forEach(this::push);
    for (Buffer buffer : onlyCopied) {
      if (context.memory().wasUsedByKernels(Location.at(buffer.address()))) {
        throw new WarpsimException(
            "a kernel reaches the registered buffer "
                + Names.quote(buffer.name())
                + " through a pointer in memory; register it with cudaHostRegisterMapped");
      }
    }
  }

  /** Runs something that writes a range, which may or may not be registered. */
  void aroundWrite(long address, long bytes, Runnable write) {
    List<Piece> before = pull(address, bytes);
    write.run();
    before.forEach(this::push);
  }

  /** Brings a range up to date, if it is registered. */
  void beforeRead(long address, long bytes) {
    pull(address, bytes);
  }

  static boolean isReadOnly(Buffer buffer) {
    return (buffer.flags() & READ_ONLY) != 0;
  }

  /** Gives each address of a short range that the program has changed since it was last in step. */
  void forEachChange(long start, long end, LongConsumer changed) {
    Buffer buffer = context.buffers.holding(end - 1).orElse(null);
    if (buffer == null || buffer.kind() != Buffer.Kind.REGISTERED || isReadOnly(buffer)) {
      return;
    }
    long first = Math.max(start, buffer.address());
    ByteBuffer now = context.peer.read(first, Math.toIntExact(end - first));
    ByteBuffer old = ByteBuffer.allocate(now.limit());
    context.memory().peek(Location.at(first), old);
    context.memory().poke(Location.at(first), now.duplicate());
    for (int at = 0; at < now.limit(); at++) {
      if (now.get(at) != old.get(at)) {
        changed.accept(first + at);
      }
    }
  }

  private List<Piece> pull(long address, long bytes) {
    Buffer buffer = context.buffers.holding(address).orElse(null);
    if (buffer == null || buffer.kind() != Buffer.Kind.REGISTERED) {
      return List.of();
    }
    List<Piece> pieces = new ArrayList<>();
    long end = address + Math.min(bytes, buffer.end() - address);
    for (long at = address; at < end; at += PIECE_BYTES) {
      Piece piece = new Piece(at, context.peer.read(at, (int) Math.min(end - at, PIECE_BYTES)));
      context.memory().poke(Location.at(at), piece.bytes().duplicate());
      pieces.add(piece);
    }
    return pieces;
  }

  /** Only words that changed go back, since other host threads may be writing the rest. */
  private void push(Piece piece) {
    byte[] old = piece.bytes().array();
    byte[] now = new byte[old.length];
    context.memory().peek(Location.at(piece.address()), ByteBuffer.wrap(now));
    int start = 0;
    while (true) {
      int same = Arrays.mismatch(old, start, old.length, now, start, now.length);
      if (same < 0) {
        return;
      }
      start += same;
      Buffer buffer = context.buffers.holding(piece.address()).orElseThrow();
      if (isReadOnly(buffer)) {
        reportStoreToReadOnly(buffer, piece.address() + start);
        return;
      }
      int end = start + 1;
      while (end < now.length && wordDiffers(old, now, piece.address(), end)) {
        end++;
      }
      context.peer.write(piece.address() + start, ByteBuffer.wrap(now, start, end - start));
      start = end;
    }
  }

  private void reportStoreToReadOnly(Buffer buffer, long address) {
    String message =
        "the device stores to offset %s of %s, which is registered as read-only"
            .formatted(address - buffer.address(), Names.quote(buffer.name()));
    context.fault(
        ErrorCode.ILLEGAL_ADDRESS,
        "out-of-bounds",
        message,
        "register it without cudaHostRegisterReadOnly");
  }

  private static boolean wordDiffers(byte[] old, byte[] now, long address, int index) {
    int word = index - (int) ((address + index) % Integer.BYTES);
    int from = Math.max(0, word);
    int to = Math.min(now.length, word + Integer.BYTES);
    return !Arrays.equals(old, from, to, now, from, to);
  }
}
