package io.github.warpsim.host.bridge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.device.memory.HostBytes;
import io.github.warpsim.memory.internal.space.Allocation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A process that has called the stand-in library. While it waits in a call it obeys orders, which
 * is how its memory is read and written; as {@link HostBytes} it is its whole address space. The
 * other end is bridge.c. Both come from one jar, so the protocol needs no version.
 *
 * <p>Every method throws {@link PeerGoneException} once the process has ended.
 */
public final class Peer implements HostBytes {
  private static final int NAME_BYTES = 64;
  private static final int MOST_ARGUMENTS = 24;
  private static final int MOST_CALLERS = 16;
  private static final int MOST_WATCHED = 1024;
  private static final int MOST_EXPECTED = 64;

  /** More than this goes through shared memory, and not through the socket. */
  private static final int MOST_INLINE_BYTES = 16 << 10;

  private static final int WINDOW_BYTES = 1 << 20;

  private static final Pattern MAPPED_FILE =
      Pattern.compile("(?m)^(\\p{XDigit}+)-(\\p{XDigit}+) [^/\\n]*(/.*)$");

  private final Wire wire;
  private final long pid;

  private final Map<String, Long> keptTexts = new HashMap<>();
  private @Nullable Mapping window;

  /** The list of pointers whose bytes came with the latest request, or 0; and those bytes. */
  private long attachedFrom;

  private ByteBuffer attached = ByteBuffer.allocate(0);

  /** Whether the program has gone on from the latest request without waiting for its answer. */
  private boolean unanswered;

  /** Whether it has been given an order during the latest request. */
  private boolean ordered;

  private Later later = Later.ALL_WAIT;

  /** Whether it may have sent calls that have not been served, and gone on. */
  private volatile boolean ahead;

  /** What an answer says about later calls. In the order of {@code enum later} in bridge.c. */
  public enum Later {
    /** Each waits for its answer. */
    ALL_WAIT,
    /** Those that could go ahead still can. */
    UNCHANGED,
    /** Exact repeats of this call need not wait either: they give no orders, and return 0. */
    REPEATS_GO_AHEAD
  }

  /** Memory that both processes have mapped: its address in the program, and our view of it. */
  public record Mapping(long address, List<ByteBuffer> chunks) {}

  /** Whole pages that the program may not write, and perhaps not read either. */
  public record Watched(long start, long end, boolean unreadable) {}

  /** In the order of {@code enum kind} in bridge.c. */
  private enum Order {
    RETURN,
    READ,
    READ_THROUGH,
    READ_TEXT,
    WRITE,
    MOVE,
    KEEP,
    SHARE,
    CLOSE,
    UNSHARE,
    PRINT,
    PARK,
    CALL_BACK,
    KEEP_ASKING,
    WATCH,
    EXPECT,
    FORGET,
    QUIT
  }

  /** Takes a new connection's greeting. The process waits until the next {@link #answer}. */
  public Peer(SocketChannel channel) {
    wire = new Wire(channel);
    Request hello = nextRequest();
    pid = hello.argument(0);
  }

  public long pid() {
    return pid;
  }

  /** Returns one of its files in /proc, or nothing if that cannot be read. */
  public String procFile(String name) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/" + pid, name)), UTF_8);
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** Returns the executable or library that is mapped at one of its addresses. */
  public Optional<Path> fileMappedAt(long address) {
    return MAPPED_FILE
        .matcher(procFile("maps"))
        .results()
        .filter(
            range ->
                Long.parseUnsignedLong(range.group(1), 16) <= address
                    && address < Long.parseUnsignedLong(range.group(2), 16))
        .findFirst()
        .map(range -> Path.of(range.group(3)));
  }

  /** Waits for its next call. */
  public Request nextRequest() {
    byte[] name = wire.take(NAME_BYTES).array();
    int length = 0;
    while (length < name.length && name[length] != 0) {
      length++;
    }
    Request request =
        new Request(
            new String(name, 0, length, ISO_8859_1),
            (int) wire.takeLong(),
            wire.takeLong() != 0,
            wire.takeLong(),
            wire.take(MOST_ARGUMENTS * Long.BYTES),
            callers());
    attachedFrom = wire.takeLong();
    int attachedBytes = (int) wire.takeLong();
    unanswered = wire.takeLong() != 0;
    attached = wire.take(attachedBytes);
    ahead = unanswered;
    ordered = false;
    later = Later.ALL_WAIT;
    return request;
  }

  /** Tells whether it waits in the current call, and so can obey orders. */
  public boolean isWaiting() {
    return !unanswered;
  }

  /** Tells any thread whether it may have made calls that are yet to be served, and gone on. */
  public boolean mayBeAhead() {
    return ahead;
  }

  /** Sets what the current call's answer says. A call that needed orders cannot go ahead. */
  public void setLater(Later value) {
    later = ordered && value == Later.REPEATS_GO_AHEAD ? Later.UNCHANGED : value;
  }

  private List<Long> callers() {
    ByteBuffer words = wire.take(MOST_CALLERS * Long.BYTES);
    List<Long> callers = new ArrayList<>();
    while (words.hasRemaining() && words.getLong(words.position()) != 0) {
      callers.add(words.getLong());
    }
    return callers;
  }

  /**
   * Protects these pages in place of those before, as far as its table has room. They are in order.
   */
  public void watch(List<Watched> ranges) {
    List<Watched> table = ranges.subList(0, Math.min(ranges.size(), MOST_WATCHED));
    order(Order.WATCH, 0, table.size(), 0);
    for (Watched range : table) {
      wire.putLong(range.start);
      wire.putLong(range.end);
      wire.putLong(range.unreadable ? 1 : 0);
    }
  }

  /** Lets the current call return. */
  @SuppressWarnings("EnumOrdinal") // The order is the protocol.
  public void answer(long result) {
    if (unanswered) {
      Preconditions.checkState(result == 0, "a call that went ahead has returned %s", result);
      return;
    }
    ahead = later != Later.ALL_WAIT;
    order(Order.RETURN, result, later.ordinal(), 0);
    wire.flush();
  }

  /** Has the caller sleep, so that other threads can call, and then make the call "resume". */
  void park(long micros) {
    order(Order.PARK, micros, 0, 0);
  }

  /**
   * Has a function run on the thread for host functions, after those before it. The current call's
   * library then gets the call "callbackReturned".
   */
  public void callBack(long function, long first, long second, long third) {
    order(Order.CALL_BACK, function, 0, 0);
    wire.putLong(first);
    wire.putLong(second);
    wire.putLong(third);
  }

  /** Starts a thread that calls "idle" of the current call's library, until that returns 0. */
  public void keepAsking() {
    order(Order.KEEP_ASKING, 0, 0, 0);
  }

  /** Ends the process from within the next call that it waits in, keeping what it has printed. */
  public void quit(int status) {
    while (unanswered) {
      nextRequest();
    }
    order(Order.QUIT, status, 0, 0);
    wire.flush();
  }

  @Override
  public long size() {
    return Long.MAX_VALUE;
  }

  /** Returns a little-endian copy of some of its memory. */
  public ByteBuffer read(long address, int bytes) {
    ByteBuffer copy = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    read(address, copy);
    return copy.flip();
  }

  @Override
  public void read(long address, ByteBuffer target) {
    long at = address;
    while (target.remaining() > MOST_INLINE_BYTES) {
      int run = Math.min(target.remaining(), WINDOW_BYTES);
      move(window().address(), at, run);
      target.put(window().chunks().get(0).slice(0, run));
      at += run;
    }
    if (target.hasRemaining()) {
      order(Order.READ, at, target.remaining(), 0);
      wire.take(target);
    }
  }

  @Override
  public void write(long address, ByteBuffer source) {
    long at = address;
    while (source.remaining() > MOST_INLINE_BYTES) {
      int run = Math.min(source.remaining(), WINDOW_BYTES);
      window().chunks().get(0).put(0, source, source.position(), run);
      source.position(source.position() + run);
      move(at, window().address(), run);
      at += run;
    }
    if (source.hasRemaining()) {
      order(Order.WRITE, at, source.remaining(), 0);
      wire.put(source);
    }
  }

  /** Returns what each pointer of an array points at, in one round trip. */
  public List<ByteBuffer> readThrough(long pointers, List<Integer> sizes) {
    int total = 0;
    for (int size : sizes) {
      total += size;
    }
    if (pointers == attachedFrom && attached.limit() == total) {
      List<ByteBuffer> values = new ArrayList<>();
      attached.rewind();
      for (int size : sizes) {
        byte[] value = new byte[size];
        attached.get(value);
        values.add(ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN));
      }
      return values;
    }
    for (int i = 0; i < sizes.size(); i++) {
      order(Order.READ_THROUGH, pointers + (long) i * Long.BYTES, sizes.get(i), 0);
    }
    return sizes.stream().map(wire::take).toList();
  }

  /**
   * Has later calls like the present one, with the same first argument, bring what {@link
   * #readThrough} has just read.
   */
  public void expect(long firstArgument, long pointers, List<Integer> sizes) {
    if (pointers != attachedFrom
        && pointers != 0
        && !sizes.isEmpty()
        && sizes.size() <= MOST_EXPECTED) {
      order(Order.EXPECT, pointers, sizes.size(), firstArgument);
      sizes.forEach(wire::putLong);
    }
  }

  /** Takes back every {@link #expect}, because a first argument may come to mean something else. */
  public void forgetExpected() {
    order(Order.FORGET, 0, 0, 0);
  }

  /** Returns a C string. */
  public String readText(long address) {
    order(Order.READ_TEXT, address, 0, 0);
    return new String(wire.take(Math.toIntExact(wire.takeLong())).array(), UTF_8);
  }

  /** Returns the address of a C string with this text, which lasts as long as the process. */
  public long keep(String text) {
    return keptTexts.computeIfAbsent(
        text, key -> keep(ByteBuffer.wrap((text + '\0').getBytes(UTF_8))));
  }

  /** Returns the address of a new copy of all of a buffer, which lasts as long as the process. */
  public long keep(ByteBuffer bytes) {
    byte[] copy = new byte[bytes.limit()];
    bytes.get(0, copy);
    send(Order.KEEP, copy);
    return wire.takeLong();
  }

  /** Adds to its standard output, one byte for each character, in order with its own printf. */
  public void print(String bytes) {
    send(Order.PRINT, bytes.getBytes(ISO_8859_1));
  }

  /** Maps new zeroed memory into both processes, unless the system has none to give. */
  public Optional<Mapping> share(long bytes) {
    order(Order.SHARE, 0, bytes, 0);
    long address = wire.takeLong();
    long descriptor = wire.takeLong();
    try {
      return address == 0
          ? Optional.empty()
          : Optional.of(new Mapping(address, map(descriptor, bytes)));
    } finally {
      order(Order.CLOSE, descriptor, 0, 0);
    }
  }

  /** Gives up what {@link #share} returned. */
  public void unshare(long address, long bytes) {
    order(Order.UNSHARE, address, bytes, 0);
  }

  private List<ByteBuffer> map(long descriptor, long bytes) {
    Path file = Path.of("/proc/" + pid + "/fd/" + descriptor);
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      List<ByteBuffer> chunks = new ArrayList<>();
      for (long at = 0; at < bytes; at += Allocation.SHARED_CHUNK_BYTES) {
        long run = Math.min(bytes - at, Allocation.SHARED_CHUNK_BYTES);
        chunks.add(channel.map(FileChannel.MapMode.READ_WRITE, at, run));
      }
      return chunks;
    } catch (IOException e) {
      throw new WarpsimException(
          "cannot share memory with it through "
              + file
              + "; run it as the same user and in the same container as warpsim",
          e);
    }
  }

  private Mapping window() {
    if (window == null) {
      window =
          share(WINDOW_BYTES)
              .orElseThrow(
                  () -> new WarpsimException("it can map no more memory; raise its limits"));
    }
    return window;
  }

  private void move(long to, long from, int bytes) {
    order(Order.MOVE, to, bytes, from);
    wire.takeLong();
  }

  private void send(Order kind, byte[] payload) {
    order(kind, 0, payload.length, 0);
    wire.put(ByteBuffer.wrap(payload));
  }

  @SuppressWarnings("EnumOrdinal") // The order is the protocol.
  private void order(Order kind, long address, long bytes, long source) {
    Preconditions.checkState(!unanswered, "a call that went ahead cannot be told to %s", kind);
    ordered = true;
    wire.putLong(kind.ordinal());
    wire.putLong(address);
    wire.putLong(bytes);
    wire.putLong(source);
  }
}
