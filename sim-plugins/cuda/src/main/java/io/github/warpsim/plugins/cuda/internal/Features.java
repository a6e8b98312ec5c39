package io.github.warpsim.plugins.cuda.internal;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Trait;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What came after the first GPUs. No current compiler targets the old chips, so today's PTX runs on
 * them all the same, with a warning. The versions are from the PTX ISA's "Target ISA Notes", and
 * FeaturesAgainstPtxasTest holds those from 7.5 on to ptxas.
 */
final class Features {
  /** A feature of the chips from one compute capability on, and below another. */
  private record Feature(String name, double since, double below, Predicate<Instruction> usedBy) {
    Feature(String name, double since, Predicate<Instruction> usedBy) {
      this(name, since, Double.POSITIVE_INFINITY, usedBy);
    }
  }

  /** The newest come first, so that an instruction is charged to what it needs most. */
  private static final List<Feature> ALL =
      List.of(
          new Feature(
              "warp reductions of floats", 10.0, 11.0, opcode("redux").and(modifier("f32"))),
          new Feature(
              "4- and 6-bit floats, or scale factors",
              10.0,
              modifier("e2m1x2", "e2m3x2", "e3m2x2", "ue8m0x2")),
          new Feature("pairs of floats", 10.0, modifier("f32x2")),
          new Feature(
              "mixed-precision arithmetic",
              10.0,
              opcode("add", "sub", "fma").and(modifier("f32")).and(modifier("f16", "bf16"))),
          new Feature(
              "minima and maxima of three floats",
              10.0,
              opcode("min", "max").and(each -> each.operands().size() > 3)),
          new Feature("256-bit accesses", 10.0, opcode("ld", "st").and(each -> bytes(each) > 16)),
          new Feature(
              "saturating rounding to tf32",
              10.0,
              conversion("tf32").and(modifier("satfinite")).and(modifier("rn", "rz"))),
          new Feature("warpgroup matrix instructions", 9.0, 10.0, opcode("wgmma")),
          new Feature(
              "128-bit and vector atomics", 9.0, atomic().and(modifier("b128", "v2", "v4", "v8"))),
          new Feature("atomics on bfloat16", 9.0, atomic().and(modifier("bf16", "bf16x2"))),
          new Feature("pairs of 16-bit integers", 9.0, modifier("s16x2", "u16x2")),
          new Feature(
              "integer minima and maxima with relu",
              9.0,
              opcode("min", "max").and(modifier("relu"))),
          new Feature(
              "most arithmetic on bfloat16",
              9.0,
              opcode("add", "sub", "mul", "set", "setp", "tanh", "ex2")
                  .and(modifier("bf16", "bf16x2"))),
          new Feature(
              "conversions between bfloat16 and other types than float",
              9.0,
              opcode("cvt").and(modifier("bf16")).and(modifier("f32").negate())),
          new Feature(
              "rounding to tf32 with .rn or .rz",
              9.0,
              conversion("tf32").and(modifier("rn", "rz"))),
          new Feature(
              "products of doubles with 16 rows",
              9.0,
              product("f64").and(modifier("m8n8k4").negate())),
          new Feature(
              "waiting for an mbarrier, or counting its bytes",
              9.0,
              opcode("mbarrier").and(modifier("try_wait", "expect_tx", "complete_tx"))),
          new Feature(
              "arrivals with a count",
              9.0,
              opcode("mbarrier")
                  .and(modifier("arrive", "arrive_drop"))
                  .and(modifier("noComplete").negate())
                  .and(each -> each.operands().size() > 2)),
          new Feature("dependent launches", 9.0, opcode("griddepcontrol")),
          new Feature("moving registers between warps", 9.0, opcode("setmaxnreg")),
          new Feature(
              "tensor maps",
              9.0,
              opcode("tensormap").or(modifier("tensormap", "tensormap::generic"))),
          new Feature(
              "fences for the asynchronous proxy", 9.0, opcode("fence").and(modifier("async"))),
          new Feature("matrix stores", 9.0, opcode("stmatrix")),
          new Feature("electing a lane", 9.0, opcode("elect")),
          new Feature("bulk copies", 9.0, opcode("cp").and(modifier("bulk"))),
          new Feature(
              "thread block clusters",
              9.0,
              modifier("cluster", "shared::cluster")
                  .or(opcode("mapa", "getctarank"))
                  .or(Features::readsClusterRegister)),
          new Feature("8-bit floats", 8.9, modifier("e4m3", "e5m2", "e4m3x2", "e5m2x2")),
          new Feature("minima and maxima with .xorsign", 8.6, modifier("xorsign")),
          new Feature("asynchronous copies", 8.0, opcode("cp", "mbarrier")),
          new Feature("warp reductions", 8.0, opcode("redux")),
          new Feature("bfloat16 or tf32", 8.0, modifier("bf16", "bf16x2", "tf32")),
          new Feature(
              "sparse products", 8.0, opcode("mma").and(modifier("sp", "sp::ordered_metadata"))),
          new Feature("products of doubles", 8.0, product("f64")),
          new Feature(
              "products of 16 rows, other than m16n8k8",
              8.0,
              opcode("mma")
                  .and(
                      each ->
                          each.modifiers().stream().anyMatch(m -> m.matches("m16n8k(?!8$).*")))),
          new Feature("products of bits with .and", 8.0, product("b1").and(modifier("and"))),
          new Feature(
              "minima and maxima of halves, or with .NaN",
              8.0,
              opcode("min", "max").and(modifier("f16", "f16x2", "NaN"))),
          new Feature("relu", 8.0, modifier("relu")),
          new Feature("conversions to pairs of halves", 8.0, conversion("f16x2")),
          new Feature(
              "priorities of lines in L2",
              8.0,
              opcode("createpolicy", "applypriority", "discard")
                  .or(
                      modifier(
                          "L2::cache_hint", "L2::256B", "L2::evict_last", "L2::evict_normal"))),
          new Feature(
              "products of m16n8k8, or of integers by mma",
              7.5,
              opcode("mma").and(modifier("m16n8k8", "s32"))),
          new Feature("products of 4-bit integers or of bits", 7.5, product("s4", "u4", "b1")),
          new Feature(
              "tanh, or ex2 of halves",
              7.5,
              opcode("tanh").or(opcode("ex2").and(modifier("f16", "f16x2")))),
          new Feature("matrix loads", 7.5, opcode("ldmatrix", "movmatrix")),
          new Feature("products of bytes", 7.2, product("s8", "u8")),
          new Feature("packing conversions", 7.2, opcode("cvt").and(modifier("pack"))),
          new Feature("128-bit registers", 7.0, modifier("b128")),
          new Feature("tensor cores", 7.0, opcode("wmma", "mma")),
          new Feature("warp matching or nanosleep", 7.0, opcode("match", "nanosleep")),
          new Feature("acquire and release", 7.0, modifier("acquire", "release", "acq_rel")),
          new Feature("integer dot products", 6.1, opcode("dp4a", "dp2a")),
          new Feature(
              "atomics on doubles or halves", 6.0, atomic().and(modifier("f64", "f16", "f16x2"))),
          new Feature(
              "half-precision arithmetic",
              5.3,
              opcode("add", "sub", "mul", "fma").and(modifier("f16", "f16x2"))),
          new Feature("alloca", 5.2, opcode("alloca", "stacksave", "stackrestore")),
          new Feature("launches from kernels", 3.5, Features::launchesKernel),
          new Feature("warp shuffles", 3.0, opcode("shfl")),
          new Feature("texture objects", 3.0, opcode("tex", "tld4", "txq")),
          new Feature("surface objects", 3.0, opcode("suld", "sust", "sured", "suq")),
          new Feature("atomics on floats", 2.0, atomic().and(modifier("f32"))),
          new Feature("warp ballots", 2.0, opcode("vote").and(modifier("ballot"))),
          new Feature(
              "barriers that count", 2.0, opcode("bar", "barrier").and(modifier("red", "arrive"))),
          new Feature("system-wide fences", 2.0, opcode("membar").and(modifier("sys"))),
          new Feature("printf, assert or calls through pointers", 2.0, Features::needsCallStack),
          new Feature(
              "double precision",
              1.3,
              opcode("add", "sub", "mul", "fma", "div", "sqrt").and(modifier("f64"))),
          new Feature("warp votes", 1.2, opcode("vote")),
          new Feature(
              "shared or 64-bit atomics",
              1.2,
              atomic().and(modifier("shared", "u64", "b64", "s64"))),
          new Feature("atomics", 1.1, atomic()));

  private final String chip;
  private final double capability;
  private final Map<List<Instruction>, Collection<Finding>> byKernel = new IdentityHashMap<>();

  Features(Parameters parameters) {
    chip = parameters.chip();
    capability = parameters.positive("computeCapability");
  }

  /** Returns a warning for each feature that the chip lacks, at its first use. */
  Collection<Finding> missing(List<Instruction> instructions) {
    return byKernel.computeIfAbsent(instructions, this::search);
  }

  private Collection<Finding> search(List<Instruction> instructions) {
    List<Feature> lacked =
        ALL.stream()
            .filter(feature -> feature.since() > capability || feature.below() <= capability)
            .toList();
    Map<Feature, Finding> findings = new LinkedHashMap<>();
    for (Instruction instruction : lacked.isEmpty() ? List.<Instruction>of() : instructions) {
      lacked.stream()
          .filter(feature -> feature.usedBy().test(instruction))
          .findFirst()
          .ifPresent(feature -> findings.computeIfAbsent(feature, f -> warning(f, instruction)));
    }
    return findings.values();
  }

  private Finding warning(Feature feature, Instruction instruction) {
    return Finding.warning(
        "unavailable-feature",
        instruction.source(),
        "%s (%s) %s compute capability %s, and %s has %s"
            .formatted(
                feature.name(),
                instruction.mnemonic(),
                feature.since() > capability ? "came with" : "did not outlast",
                feature.since(),
                chip,
                capability),
        "it is simulated all the same, but the real chip cannot run this kernel as it is");
  }

  private static Predicate<Instruction> opcode(String... opcodes) {
    Set<String> set = Set.of(opcodes);
    return instruction -> set.contains(instruction.opcode());
  }

  private static Predicate<Instruction> modifier(String... modifiers) {
    Set<String> set = Set.of(modifiers);
    return instruction -> !Collections.disjoint(set, instruction.modifiers());
  }

  private static Predicate<Instruction> product(String... types) {
    return opcode("mma", "wmma").and(modifier(types));
  }

  private static Predicate<Instruction> conversion(String to) {
    return opcode("cvt")
        .and(each -> !each.types().isEmpty() && each.types().get(0).ptxName().equals(to));
  }

  private static boolean readsClusterRegister(Instruction instruction) {
    return instruction.operands().stream()
        .anyMatch(
            operand ->
                operand instanceof Operand.Special special && special.name().contains("cluster"));
  }

  private static int bytes(Instruction access) {
    return access.types().isEmpty() ? 0 : access.types().get(0).bytes() * access.vectorLength();
  }

  private static Predicate<Instruction> atomic() {
    return instruction -> instruction.is(Trait.ATOMIC);
  }

  private static boolean launchesKernel(Instruction instruction) {
    return instruction.is(Trait.CALLS)
        && instruction.operand(1) instanceof Operand.FunctionName target
        && target.name().contains("LaunchDevice");
  }

  private static boolean needsCallStack(Instruction instruction) {
    return instruction.opcode().equals("call")
        && (!(instruction.operand(1) instanceof Operand.FunctionName target)
            || Set.of("vprintf", "__assertfail").contains(target.name()));
  }
}
