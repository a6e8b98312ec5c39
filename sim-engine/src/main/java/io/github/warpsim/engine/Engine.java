package io.github.warpsim.engine;

import io.github.warpsim.core.BlockResources;
import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Occupancy;
import io.github.warpsim.core.OutOfResourcesException;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.internal.exec.CompiledKernel;
import io.github.warpsim.core.internal.exec.DeviceLimits;
import io.github.warpsim.core.internal.exec.DeviceRuntime;
import io.github.warpsim.core.internal.exec.FindingLog;
import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.internal.exec.SmGeometry;
import io.github.warpsim.core.internal.machine.PtxCompiler;
import io.github.warpsim.core.internal.machine.RegisterBudget;
import io.github.warpsim.core.internal.sampling.CacheHistory;
import io.github.warpsim.core.internal.sampling.Recent;
import io.github.warpsim.core.internal.space.ModuleImage;
import io.github.warpsim.core.internal.space.Spaces;
import io.github.warpsim.core.internal.timing.IdealCompiler;
import io.github.warpsim.core.internal.timing.IdealPlanner;
import io.github.warpsim.core.internal.timing.LaunchTimer;
import io.github.warpsim.core.internal.timing.SmSpec;
import io.github.warpsim.core.internal.timing.TimedKernel;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.Consistency;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Relief;
import io.github.warpsim.core.spi.WarpScheduler;
import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.internal.ModuleCalls;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SMs of one device: it compiles kernels and runs their launches. Not thread-safe. */
public final class Engine implements AutoCloseable {
  private static final int MOST_SHARED_BYTES = 1 << 28;
  private static final int MOST_OCCUPANCIES = 256;

  /** A host program changes them between launches. */
  public final DeviceLimits limits = new DeviceLimits();

  /** The way to the shared caches for copies and memsets. */
  public final CacheHistory caches;

  /** Whether launches may take short cuts. */
  boolean samples;

  final Architecture architecture;
  final SmGeometry chip;
  final EngineOptions options;
  final ThreadTeam team;
  final List<Advisor> advisors;

  final Retimings retimings = new Retimings();

  private final Parameters parameters;
  private final Consistency consistency;
  private final Spaces spaces;
  private final PtxCompiler compiler;
  private final WarpScheduler.Factory scheduler;
  private final Map<Key, Kernel> kernels = new HashMap<>();
  private final IdentityHashMap<CompiledKernel, Precedents> precedents = new IdentityHashMap<>();
  private final Map<BlockResources, Occupancy> occupancies = new Recent<>(MOST_OCCUPANCIES);
  private final IdentityHashMap<CompiledKernel, CheckBudget> budgets = new IdentityHashMap<>();
  private final Map<ModuleImage, ModuleCalls> calls = new HashMap<>();

  /**
   * The memory hierarchies that no launch is using, the warmest first. A launch that starts while
   * another waits gets one of its own, as a hierarchy times one launch at a time.
   */
  private final Deque<MemoryHierarchy> idleHierarchies = new ArrayDeque<>();

  private @Nullable SmSpec smSpec;
  private long cycle;
  private long launches;

  private record Key(ModuleImage module, String kernel, boolean clustered) {}

  /** A compiled kernel, and its machine code for each register budget so far. */
  private record Kernel(CompiledKernel code, Map<RegisterBudget, TimedKernel> timed) {}

  /** The advisors are those that apply to every chip; the architecture's own are added. */
  public Engine(
      Parameters parameters,
      Architecture architecture,
      Spaces spaces,
      PtxCompiler compiler,
      WarpScheduler.Factory scheduler,
      List<Advisor> advisors,
      EngineOptions options) {
    this.parameters = parameters;
    this.architecture = architecture;
    consistency = architecture.consistency();
    this.spaces = spaces;
    this.compiler = compiler;
    this.scheduler = scheduler;
    this.options = options;
    this.advisors = Stream.concat(architecture.advisors().stream(), advisors.stream()).toList();
    chip = SmGeometry.from(parameters);
    team = new ThreadTeam(options.threads());
    samples = options.samples();
    caches = new CacheHistory(this::nextHierarchy, samples);
  }

  /**
   * Compiles a kernel, unless it has been, and describes it.
   *
   * @throws io.github.warpsim.ptx.PtxException if it can reach an instruction that is not supported
   */
  public KernelInfo describe(ModuleImage module, Function function) {
    CompiledKernel code = kernel(module, function, false).code;
    return new KernelInfo(
        code.parameterOffsets(),
        code.parameterBytes(),
        code.staticSharedBytes(),
        code.entry().localBytes,
        code.barriers(),
        code.instructions().stream()
            .anyMatch(each -> DeviceRuntime.isCalledBy(module.program(), each)));
  }

  /** Returns the registers per thread that ptxas would probably allocate for a kernel. */
  public int estimateRegisters(Function kernel) {
    return compiler.estimateRegisters(kernel);
  }

  private Kernel kernel(Launch launch) {
    return kernel(launch.module(), launch.kernel(), launch.clustered());
  }

  private Kernel kernel(ModuleImage module, Function function, boolean clustered) {
    return kernels.computeIfAbsent(
        new Key(module, function.name(), clustered),
        key ->
            new Kernel(
                compiler.compile(module, function, chip, architecture.intrinsics(), clustered),
                new HashMap<>()));
  }

  /**
   * Accepts a launch, which runs when it is advanced.
   *
   * @param checks those that watch it
   * @throws WarpsimException if the chip cannot start it
   */
  public LaunchRun prepare(Launch launch, List<Check> checks, Launch.Listener listener) {
    Kernel kernel = kernel(launch);
    int[] arguments = words(launch.parameters(), kernel.code.parameterBytes());
    LaunchDescription info = describe(launch, kernel.code, arguments);
    FindingLog findings = new FindingLog();
    architecture.validate(info, findings);
    if (info.occupancy().blocks() == 0) {
      List<String> binding = info.occupancy().binding();
      String message =
          String.format(
              "a block of %s does not fit an SM of %s: it is over the limit on %s",
              launch.kernel().name(), parameters.chip(), String.join(" and ", binding));
      throw binding.contains("registers")
          ? new OutOfResourcesException(message)
          : new WarpsimException(message);
    }
    return new LaunchRun(this, info, checks, listener, findings);
  }

  /** Returns what is left to check of a launch's kernel. */
  CheckBudget budget(LaunchDescription info) {
    return budgets.computeIfAbsent(info.code(), code -> new CheckBudget());
  }

  Precedents precedents(LaunchDescription info) {
    return precedents.computeIfAbsent(info.code(), Precedents::new);
  }

  /** Counts a launch as started. */
  void started() {
    launches++;
  }

  LaunchState newState(LaunchDescription info) {
    LaunchState state = new LaunchState(chip, info.code(), info, info.arguments(), limits);
    state.gridId = launches;
    state.firstCycle = cycle;
    state.explicitCluster = info.launch().cluster() != null;
    state.gridWorkspace = info.launch().gridWorkspace();
    return state;
  }

  private LaunchDescription describe(Launch launch, CompiledKernel code, int[] arguments) {
    requireExtent("grid", launch.grid());
    requireExtent("block", launch.block());
    int dynamic = launch.dynamicSharedBytes();
    if (dynamic < 0 || dynamic > MOST_SHARED_BYTES || launch.block().count() > Integer.MAX_VALUE) {
      throw new WarpsimException(
          "no chip holds a block of "
              + launch.block()
              + " threads with "
              + dynamic
              + " bytes of dynamic shared memory");
    }
    BlockResources resources =
        new BlockResources(
            (int) launch.block().count(),
            launch.registers().registers(),
            code.staticSharedBytes(),
            dynamic,
            code.barriers(),
            launch.cacheConfig(),
            launch.carveoutPercent());
    Spaces.Layout layout =
        new Spaces.Layout(
            launch.module(), arguments, code.sharedEnd(dynamic), code.variables(dynamic));
    return new LaunchDescription(
        launch,
        code,
        resources,
        occupancies.computeIfAbsent(resources, architecture::occupancy),
        parameters,
        consistency,
        arguments,
        new LaunchDescription.LazySpaces(spaces, layout));
  }

  private static void requireExtent(String name, Dim3 extent) {
    if (extent.x() < 1
        || extent.y() < 1
        || extent.z() < 1
        || (double) extent.x() * extent.y() * extent.z() > Long.MAX_VALUE) {
      throw new WarpsimException(
          "the "
              + name
              + " is "
              + extent
              + ", but each dimension must be at least 1 and within the chip's limit");
    }
  }

  private static int[] words(ByteBuffer arguments, int bytes) {
    int[] words = new int[(bytes + 3) / 4];
    for (int i = 0; i < Math.min(bytes, arguments.limit()); i++) {
      words[i / 4] |= (arguments.get(i) & 0xFF) << 8 * i;
    }
    return words;
  }

  /** Returns a launch's timer. The caches are made ready for it only if it is going to use them. */
  LaunchTimer startTimer(LaunchDescription info, LaunchState state, boolean usesCaches) {
    if (usesCaches) {
      caches.catchUp();
    }

    MemoryHierarchy hierarchy = idleHierarchies.poll();
    if (hierarchy == null) {
      hierarchy = architecture.newHierarchy();
    } else if (usesCaches && info.launch().coldCaches()) {
      hierarchy.flush();
    }
    return newTimer(info, state, hierarchy, Map.of());
  }

  /** Returns a timer for which some instructions have ideal costs, by id. */
  LaunchTimer newTimer(
      LaunchDescription info,
      LaunchState state,
      MemoryHierarchy hierarchy,
      Map<Integer, Relief> reliefs) {
    TimedKernel timed =
        IdealCompiler.changesCode(reliefs)
            ? assemble(info, new IdealCompiler(compiler, info.code(), reliefs))
            : kernel(info.launch())
                .timed
                .computeIfAbsent(info.launch().registers(), budget -> assemble(info, compiler));
    return new LaunchTimer(
        smSpec(),
        timed,
        hierarchy,
        scheduler,
        () -> IdealPlanner.around(architecture.newPlanner(info), reliefs),
        info,
        info.launch().leadNanos(),
        state);
  }

  private TimedKernel assemble(LaunchDescription info, PtxCompiler assembler) {
    ModuleCalls moduleCalls =
        calls.computeIfAbsent(info.launch().module(), module -> new ModuleCalls(module.program()));
    return new TimedKernel(
        assembler, moduleCalls, info.code(), info.launch().registers(), smSpec());
  }

  private SmSpec smSpec() {
    if (smSpec == null) {
      smSpec = SmSpec.from(parameters);
    }
    return smSpec;
  }

  /** Returns the hierarchy that the next timed launch will use. */
  private MemoryHierarchy nextHierarchy() {
    if (idleHierarchies.isEmpty()) {
      idleHierarchies.push(architecture.newHierarchy());
    }
    return idleHierarchies.element();
  }

  /** Makes every persisting line of the caches a normal one. */
  public void releasePersisting() {
    caches.catchUp();
    idleHierarchies.forEach(MemoryHierarchy::releasePersisting);
  }

  /** Moves the device's clock past a launch, and takes back its hierarchy if it was timed. */
  void ended(@Nullable LaunchTimer timer, long cycles) {
    cycle += cycles;
    if (timer != null) {
      idleHierarchies.push(timer.hierarchy());
    }
  }

  @Override
  public void close() {
    team.close();
  }
}
