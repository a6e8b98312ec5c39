package io.github.warpsim.plugins.cuda.internal.hierarchy;

import io.github.warpsim.cache.CachePlugin;
import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.CacheListener;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.HostThreads;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Part;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.core.spi.SmMemory;
import io.github.warpsim.memory.internal.rule.MemoryPlugin;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.mockito.Mockito;

/** Drives a small hierarchy of round numbers as the engine would: four SMs in two groups. */
final class Rig implements HostThreads {
  static final int SMS = 4;
  static final int WHOLE_LINE = -1;

  static final List<Part<?>> PARTS =
      Stream.concat(new CachePlugin().parts().stream(), new MemoryPlugin().parts().stream())
          .toList();

  private static final int SITES = 16;
  private static final String CHIP =
      """
      sm: count=4 clock=1GHz schedulers=4
      global: dlcm=ca
      shared: latency=20 cyclesPerPass=1
      l1: size=32KiB includesShared=true reserved=0 ways=4 replacement=lru fillPolicy=sector
      l1: writePolicy=write-through localWritePolicy=write-through latency=30 tagBanks=4
      l1: keepsTags=false cyclesPerPass=1 queueRequests=8 tagQueueRequests=4 portQueueCycles=32
      l1: storeBufferLines=8 storeBufferCycles=10
      textureCache: size=0 ways=4 replacement=lru fillPolicy=sector latency=80 cyclesPerRequest=8
      constantCache: size=256 ways=2 replacement=lru fillPolicy=sector-pair latency=25
      constantCache: cyclesPerPass=2 secondSize=4KiB secondLatency=90
      crossbar: gpcs=2 smFlitsPerCycle=1 smBytesPerCycle=128 gpcFlitsPerCycle=2
      crossbar: gpcBytesPerCycle=256 queueCycles=100 sliceSpreadCycles=0 smSpreadCycles=0
      l2: size=1MiB ways=16 slices=8 partitions=1 interleave=512 replacement=lru dirtyWays=16
      l2: writePolicy=write-back fillPolicy=sector partialWays=16 clock=1GHz sliceBytesPerCycle=64
      l2: latency=200 farLatency=100 farBytesPerCycle=16 mergedReads=4 mergeCycles=50
      l2: integerAtomicCycles=1 floatAtomicCycles=3
      dram: bandwidth=64GB/s efficiency=1 latency=500 activateCycles=0 turnaroundCycles=0
      dram: conflictCycles=0 queueCycles=500 refreshCycles=0 refreshInterval=0
      hostLink: toDevice=8GB/s toHost=8GB/s pageableToDevice=2GB/s pageableToHost=2GB/s
      hostLink: copyNanos=1000 latency=2000 integrated=false
      l1: prefetcher=none
      l2: prefetcher=none
      dram: model=queued
      next-line: degree=1
      launch: nanos=500
      """;

  final Parameters parameters;
  final CudaHierarchy hierarchy;
  final Counters counters = new Counters(SITES);
  int threads = 1;
  long now;

  private final Map<String, Site> sites = new HashMap<>();
  private final List<SmMemory> sms = new ArrayList<>();
  private final List<Long> readyByTicket = new ArrayList<>();

  /** Starts a launch with no shared memory, after applying settings such as {@code l2.size=0}. */
  Rig(String... settings) {
    this(PARTS, settings);
  }

  Rig(List<Part<?>> parts, String... settings) {
    parameters = parameters(settings);
    hierarchy = new CudaHierarchy(parameters, parts);
    launch(0);
  }

  static Parameters parameters(String... settings) {
    Map<String, String> values = new HashMap<>();
    List<String> all = new ArrayList<>();
    for (String line : CHIP.lines().toList()) {
      String[] words = line.split(":? ", -1);
      for (int index = 1; index < words.length; index++) {
        all.add(words[0] + "." + words[index]);
      }
    }
    all.addAll(List.of(settings));
    all.stream().map(pair -> pair.split("=", 2)).forEach(pair -> values.put(pair[0], pair[1]));
    return new Parameters("rig", values);
  }

  LaunchInfo launch(int sharedBytes) {
    LaunchInfo launch = Mockito.mock(LaunchInfo.class);
    Mockito.when(launch.parameters()).thenReturn(parameters);
    Mockito.when(launch.occupancy()).thenReturn(new Occupancy(Map.of("", 1), 1, 1, sharedBytes));
    Mockito.when(launch.instructions()).thenReturn(Collections.nCopies(SITES, instruction("ld")));
    Mockito.when(launch.grid()).thenReturn(Dim3.of(SMS));
    hierarchy.beginLaunch(launch);
    sms.clear();
    for (int sm = 0; sm < SMS; sm++) {
      sms.add(hierarchy.sm(sm));
    }
    now = 0;
    return launch;
  }

  /** Makes a request of an instruction such as {@code ld.global.cg} for the same words of lines. */
  Request request(String mnemonic, int words, long... lines) {
    Site site = sites.computeIfAbsent(mnemonic, this::site);
    Request request = new Request();
    request.reset(site, site.instruction().space(), 4, site.instruction().has("host"));
    for (long line : lines) {
      request.addLine(line * Request.LINE_BYTES, words, Integer.bitCount(words));
    }
    request.setPasses(1);
    return request;
  }

  /** Issues a request now, and returns its ticket. */
  int issue(int sm, Request request) {
    int ticket = readyByTicket.size();
    readyByTicket.add(
        request.space() == StateSpace.SHARED
            ? sms.get(sm).issueShared(request.passes(), now)
            : sms.get(sm).issue(request, now, ticket, counters));
    return ticket;
  }

  /** Returns a list that the events of SM 0's L1 are added to. */
  List<String> hearL1() {
    List<String> events = new ArrayList<>();
    sms.get(0).listen(into(events));
    return events;
  }

  List<String> hearL2() {
    List<String> events = new ArrayList<>();
    hierarchy.listenToShared(into(events));
    return events;
  }

  private static CacheListener into(List<String> events) {
    return (event, sm, line, cycle) ->
        events.add("%s of %d by %d at %d".formatted(event, line / Request.LINE_BYTES, sm, cycle));
  }

  long total(String metric) {
    return counters.total(Metric.of(metric));
  }

  void endEpoch() {
    hierarchy.endEpoch(this);
    hierarchy.count(counters);
    sms.forEach(sm -> sm.collect(readyByTicket::set, counters));
  }

  long ready(int ticket) {
    return readyByTicket.get(ticket);
  }

  long fence(boolean acquires) {
    return sms.get(0).fence(now, acquires);
  }

  long acceptsAt(int sm) {
    return sms.get(sm).acceptsAt();
  }

  /** Returns the latency of a request on SM 0, and lets everything fall idle. */
  long latency(Request request) {
    int ticket = issue(0, request);
    endEpoch();
    long latency = ready(ticket) - now;
    now += 10_000;
    return latency;
  }

  long latency(String mnemonic, long line) {
    return latency(request(mnemonic, 1, line));
  }

  @Override
  public int count() {
    return threads;
  }

  @Override
  public Counters counters() {
    return counters;
  }

  /** Runs the tasks backwards, since their order must not matter. */
  @Override
  public void run(int tasks, Task task) {
    for (int index = tasks - 1; index >= 0; index--) {
      task.run(index, index % threads, counters);
    }
  }

  private Site site(String mnemonic) {
    Instruction instruction = instruction(mnemonic);
    Site.Operation operation =
        switch (instruction.opcode()) {
          case "st" -> Site.Operation.STORE;
          case "atom" -> Site.Operation.ATOMIC;
          case "red" -> Site.Operation.REDUCTION;
          case "tex" -> Site.Operation.TEXTURE;
          case "prefetch" -> Site.Operation.PREFETCH;
          default -> Site.Operation.LOAD;
        };
    return new Site(
        sites.size(),
        instruction,
        operation,
        named(instruction, Site.CacheOperator.DEFAULT),
        named(instruction, Site.Ordering.WEAK),
        instruction.has("cta") ? Site.Scope.BLOCK : Site.Scope.DEVICE);
  }

  private static <T extends Enum<T>> T named(Instruction instruction, T otherwise) {
    for (T constant : otherwise.getDeclaringClass().getEnumConstants()) {
      if (instruction.has(constant.name().toLowerCase(Locale.ROOT))) {
        return constant;
      }
    }
    return otherwise;
  }

  private static Instruction instruction(String mnemonic) {
    List<String> parts = List.of(mnemonic.split("\\.", -1));
    List<String> modifiers = parts.subList(1, parts.size());
    return new Instruction(
        0, null, parts.get(0), modifiers, List.of(), 1, new SourceLine("k.cu", 7));
  }
}
