package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.compiler.internal.step.Fence;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Trait;
import io.github.warpsim.ptx.Type;
import io.github.warpsim.ptx.Unit;
import io.github.warpsim.ptx.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns every operation into machine instructions, or finds that it needs none. */
final class Selection {
  /** The fence itself, and two checks for errors that wait for it. */
  private static final String FENCE = "f=MEMBAR; BAR f; NOP";

  private final SsaBody body;
  private final boolean standardCalls;
  private final Map<Node, Node> loadedConstants = new HashMap<>();
  private List<Node> selected = new ArrayList<>();
  private int uncommittedIssues;

  private Selection(SsaBody body, boolean standardCalls) {
    this.body = body;
    this.standardCalls = standardCalls;
  }

  /**
   * Selects instructions for a function whose divergent nodes are marked.
   *
   * @param standardCalls whether it follows the calling convention, with a 64-bit return address
   */
  static void run(SsaBody body, boolean standardCalls) {
    Selection selection = new Selection(body, standardCalls);
    if (body.function.kernel()) {
      // Every kernel loads its stack pointer and the descriptor of global memory.
      Node first = new Node("entry", body.function.instructions().get(0), 0, 0);
      first.pinned = true;
      body.blocks.get(0).add(0, first);
    }
    for (int block = 0; block < body.blocks.size(); block++) {
      selection.selected = new ArrayList<>();
      selection.loadedConstants.clear();
      for (Node node : body.blocks.get(block)) {
        selection.select(node);
      }
      body.blocks.set(block, selection.selected);
    }
    body.prune();
  }

  private void select(Node node) {
    String recipe = Effects.makesRequest(node) ? request(node) : recipe(node);
    if (recipe == null) {
      selected.add(node);
      return;
    }
    if (!recipe.contains(";") || Effects.makesRequest(node)) {
      loadConstants(node);
    }
    if (recipe.equals("LDC") && node.is(Node.SYMBOL)) {
      node.constantLine = "the addresses of variables";
    } else if (recipe.contains("CALL.INDIRECT") || node.is("brx")) {
      node.constantLine = "the addresses of code";
    } else if (node.is("argument")) {
      // It is moved anew for each call, because the callee overwrites the register.
      node.pinned = true;
    }
    Recipe.of(recipe).expand(node, selected);
    if (node.kind == OpClass.TENSOR || node.kind == OpClass.DOUBLE_TENSOR) {
      node.repeat = TensorCost.issues(node.instruction);
    } else if (node.runsOn(Unit.TENSOR)) {
      queueProduct(node);
    }
  }

  /**
   * A warp does not wait for its wgmma products, nor one of them for another. So each only reads
   * its shared operands, and the commit of their group occupies the tensor pipe for all of them,
   * which the warp can leave running until its next group.
   */
  private void queueProduct(Node node) {
    if (node.has("mma_async")) {
      uncommittedIssues += TensorCost.issues(node.instruction);
      node.inputs.removeIf(input -> input.instruction.has("mma_async"));
    } else if (node.has("commit_group")) {
      selected.get(selected.size() - 1).repeat = Math.max(1, uncommittedIssues);
      uncommittedIssues = 0;
    }
  }

  private @Nullable String recipe(Node node) {
    return switch (node.opcode) {
      case Node.PHI, Node.PART, Node.FREE -> null;
      case Node.RECEIVED -> Node.RECEIVED;
      case "entry" -> body.function.parameters().isEmpty() ? "LDC" : "LDC; d=ULDC";
      case Node.SYMBOL -> symbol(node);
      case Node.SPECIAL -> isLaunchConstant(node) ? "ULDC" : "S2R";
      case Node.BANKED -> node.inputs.isEmpty() && !isWideAddend(node) ? "ULDC" : "LDC";
      case "mov", "argument" -> move(node);
      case "cvta" -> "lo=IADD3 *; d=IADD lo";
      case "bra" -> "BRA";
      case "brx" -> "x=SHL a; x=LDC x; d=BRX x";
      case "call" -> call(node);
      case "ret" -> body.function.kernel() ? "EXIT" : standardCalls ? "RET" : "x=MOV; d=RET x *";
      case "exit", "trap" -> "EXIT";
      case "mapa" -> node.bits == 64 ? "x=IADD a; x=PRMT x b; lo=IADD3 x; d=IADD lo" : "PRMT";
      case "getctarank" -> "SHF";
      case "bar", "barrier" ->
          node.has("cluster")
              ? clusterBarrier(node)
              : node.has("warp") ? "NOP" : node.has("red") ? "BAR *; d=S2R" : "BAR";

      case "wgmma" ->
          node.has("commit_group")
              ? "x=BAR; GMMA x"
              : TensorCost.drains(node.instruction) ? "y=BAR; x=GMMA y; BAR x" : "BAR";
      // It is served by shared memory, in order, but makes no counted request.
      case "mbarrier" -> "x=BAR; d=SHFL * x";
      case "shfl", "movmatrix" -> "SHFL";
      case "redux" -> "x=REDUX *; d=MOV x";
      case "match" -> "MATCH";
      case "vote", "activemask", "elect" -> "VOTE";

      default -> byTraits(node);
    };
  }

  /**
   * A release is a fence and two checks for errors, and the wait is followed by an invalidation of
   * L1.
   */
  private static String clusterBarrier(Node node) {
    return node.has("wait") ? "NOP; BAR" : node.has("relaxed") ? "BAR" : "NOP; NOP; NOP; BAR";
  }

  private static @Nullable String byTraits(Node node) {
    if ((node.is("fence") || node.is("membar"))
        && Fence.ordersAccesses(node.instruction)
        && !node.has("cta")) {
      return FENCE + "; BAR";
    }
    if (node.is(Trait.ORDERS) || node.is(Trait.SLEEPS) || node.runsOn(Unit.COPY)) {
      return "BAR";
    }
    return node.runsOn(Unit.TENSOR) ? (node.has("f64") ? "DMMA" : "MMA") : Recipes.arithmetic(node);
  }

  /** A release follows a fence. An acquire is waited for, and then the L1 is invalidated. */
  private static String request(Node node) {
    boolean ordered =
        node.isAccess() && !node.has("cta") && node.instruction.space() != StateSpace.SHARED;
    boolean releases = ordered && (node.has("release") || node.has("acq_rel"));
    boolean acquires = ordered && (node.has("acquire") || node.has("acq_rel"));
    return (releases ? FENCE + "; " : "") + relaxedRequest(node) + (acquires ? "; BAR d" : "");
  }

  /** Returns whether an atomic is a compare-and-swap loop. */
  static boolean retries(Node node) {
    return node.is(Trait.ATOMIC)
        && node.instruction.space() == StateSpace.SHARED
        && !node.has("cas")
        && !node.has("exch")
        && (node.type.isFloat() || node.type.bits() != 32);
  }

  private static String relaxedRequest(Node node) {
    if (node.is(Trait.ATOMIC)) {
      if (retries(node)) {
        // This is one round of the loop.
        return "BSSY; x=LDS a; x=FFMA x b; d=self * x; p=SETP d; NOP ?p; BSYNC";
      }
      if (isAggregated(node)) {
        String elect = "l=S2R; m=VOTE; f=POPC m; p=SETP l f; x=REDUX b; d=self ?p a x";
        return node.users.isEmpty() ? elect : elect + "; k=LOP3 m; k=POPC k; x=SHFL d f; IADD x k";
      }
    }
    return "d=self *";
  }

  /** Returns whether the lanes of an atomic combine their operands, and one makes the request. */
  static boolean isAggregated(Node node) {
    return node.is(Trait.ATOMIC)
        && node.type.bits() == 32
        && !node.type.isFloat()
        && !node.input(0).divergent
        && !(node.has("cas") || node.has("exch") || node.has("inc") || node.has("dec"));
  }

  private static @Nullable String symbol(Node node) {
    return switch (((Variable) node.name).space()) {
      case SHARED -> "x=S2UR; y=UMOV; d=ULEA x y";
      case GLOBAL -> "LDC";
      case LOCAL -> "IADD";
      default -> null;
    };
  }

  /** Returns whether a special register is really a word of the constant bank. */
  static boolean isLaunchConstant(Node special) {
    String name = special.name.toString();
    return name.startsWith("ntid") || name.startsWith("nctaid");
  }

  /** IMAD.WIDE spends its one uniform operand on the stride, so the pointer needs a register. */
  private static boolean isWideAddend(Node node) {
    for (Node user : node.users) {
      if (user.is("mad.wide") && node.bits == 64) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable String move(Node node) {
    if (node.is("mov") && node.instruction.operand(0) instanceof Operand.Vector) {
      return null;
    }
    if (node.is("mov") && node.inputs.size() > 1 && node.guard == null) {
      // Two words are a pair of registers already, and an operand can repeat one half.
      return node.bits >= 64 || node.input(0) == node.input(1) ? null : "PRMT";
    }
    if (node.inputs.isEmpty()) {
      return "MOV";
    }
    // A value made only to be moved is made in the right register.
    Node source = node.input(0);
    if (!node.pinned
        && source.users.size() == 1
        && source.block == node.block
        && source.variables.isEmpty()
        && !source.is(Node.BANKED)) {
      return null;
    }
    boolean zero = source.is(Node.CONSTANT) && source.literal == 0;
    return node.type.bits() == 64 && !zero ? "lo=MOV *; d=MOV lo" : "MOV";
  }

  private String call(Node node) {
    if (node.instruction.operand(1) instanceof Operand.Register) {
      return "BSSY; x=MOV; y=MOV x; t=LDC a; d=CALL.INDIRECT t y *; BSYNC";
    }
    return standardCalls ? "x=MOV; y=MOV x; d=CALL y *" : "x=MOV; d=CALL x *";
  }

  /**
   * An instruction holds one 32-bit immediate, and a request none; zero is a register. A double
   * whose low word is not zero takes two moves.
   */
  private void loadConstants(Node node) {
    boolean request = Effects.makesRequest(node);
    boolean hasRoom = !request;
    if (!request && !takesOneImmediate(node)) {
      return;
    }
    for (int i = node.inputs.size() - 1; i >= (request ? 1 : 0); i--) {
      Node constant = node.input(i);
      if (!constant.is(Node.CONSTANT) || constant.literal == 0 || (request && !node.isAccess())) {
        continue;
      }
      boolean twoWords = node.type == Type.F64 && (int) constant.literal != 0;
      if (twoWords || !hasRoom) {
        node.inputs.set(i, load(constant, node, hasRoom ? "UMOV" : "MOV"));
      }
      hasRoom = false;
    }
  }

  private static boolean takesOneImmediate(Node node) {
    return node.type.isFloat() || node.is("selp") || node.is("mad") || node.is("mad.lo");
  }

  /** These moves are pinned, because ptxas repeats them in a loop to save registers. */
  private Node load(Node constant, Node user, String mnemonic) {
    Node loaded = loadedConstants.get(constant);
    if (loaded == null) {
      for (int word = 0; word < (user.type.bits() == 64 ? 2 : 1); word++) {
        loaded = user.beside(mnemonic, 32, List.of());
        loaded.pinned = true;
        selected.add(loaded);
      }
      loadedConstants.put(constant, loaded);
    }
    return Objects.requireNonNull(loaded);
  }
}
