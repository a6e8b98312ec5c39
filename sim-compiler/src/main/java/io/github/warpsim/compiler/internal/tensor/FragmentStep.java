package io.github.warpsim.compiler.internal.tensor;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.compiler.internal.isa.UnsupportedFormException;
import io.github.warpsim.compiler.internal.step.Address;
import io.github.warpsim.compiler.internal.step.Sites;
import io.github.warpsim.compiler.internal.step.WarpWide;
import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.SiteCursor;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code wmma.load} and {@code wmma.store}. Every lane gives the same address and stride. */
final class FragmentStep extends WarpWide {
  private final FragmentTransfer transfer;
  private final AccessSite site;
  private final Address address;
  private final @Nullable Value stride;
  private final int elementBits;
  private final int[] planes;

  private FragmentStep(
      Participants participants,
      FragmentTransfer transfer,
      AccessSite site,
      Address address,
      @Nullable Value stride,
      List<Value> registers) {
    super(participants);
    this.transfer = transfer;
    this.site = site;
    this.address = address;
    this.stride = stride;
    elementBits = transfer.fragment.type.bits;
    planes = Value.planes(registers);
  }

  static void lower(Emitter code) {
    MatrixModifiers modifiers = new MatrixModifiers(code.instruction());
    boolean store = code.instruction().has("store");
    String matrix = store ? code.choice("d") : code.choice("a", "b", "c");
    boolean factor = matrix.equals("a") || matrix.equals("b");
    Fragment fragment = fragment(modifiers, matrix);
    // B is held as its transpose.
    boolean linesAreRows = modifiers.rowMajor(0) != matrix.equals("b");
    if (fragment.type.bits < Byte.SIZE && !linesAreRows) {
      throw new UnsupportedFormException("below 8 bits, A must be .row and B .col");
    }
    StateSpace space = code.instruction().space();
    FragmentTransfer transfer =
        new FragmentTransfer(fragment, linesAreRows, factor && space == StateSpace.SHARED);
    AccessSite site =
        Sites.add(code, store ? Site.Operation.STORE : Site.Operation.LOAD, space, transfer.bytes);
    Participants participants = Participants.lower(code);
    Address address = Address.lower(code, store ? 0 : 1, space);
    Value stride =
        code.instruction().operands().size() > 2 ? code.input(code.operand(2), Type.B32) : null;
    int count =
        factor ? RegisterList.listedForFactor(code, fragment) : RegisterList.count(fragment);
    List<Value> registers =
        store
            ? RegisterList.inputs(code, 1, fragment.type, count)
            : RegisterList.outputs(code, 0, fragment.type, count);
    code.emitWaiting(
        () -> new FragmentStep(participants, transfer, site, address, stride, registers));
  }

  private static Fragment fragment(MatrixModifiers modifiers, String matrix) {
    MatrixElement type = modifiers.types(1).get(0);
    MatrixShape shape = modifiers.shape;
    if (matrix.equals("c") || matrix.equals("d")) {
      modifiers.requireShape(type, Multiplication.wmmaAccumulatorShapes(type));
      return Fragment.accumulator(type, shape.m(), shape.n());
    }
    modifiers.requireShape(type, Multiplication.wmmaShapes(type));
    return matrix.equals("a")
        ? Fragment.factor(type, shape.m(), shape.k())
        : Fragment.wmmaB(type, shape);
  }

  @Override
  protected boolean ordersMemory() {
    return true;
  }

  @Override
  protected void execute(Path path) {
    MatrixBuffers buffers = MatrixBuffers.own();
    int[] words = buffers.words;
    boolean store = site.site().operation().writes();
    long start = address.of(path, 0);
    long pitch =
        stride == null ? transfer.lineBytes : (long) path.get(stride, 0) * elementBits / Byte.SIZE;
    if (store) {
      transfer.permutation.scatter(path.warp.registers, path.frame, planes, words);
    }
    SiteCursor cursor = path.warp.sm.worker.cursor(site);
    long[] addresses = buffers.addresses;
    UndefinedFragments undefined = UndefinedFragments.of(path, transfer.permutation, planes, store);
    for (int index = 0; index < transfer.pieces.size(); index++) {
      FragmentTransfer.Piece piece = transfer.pieces.get(index);
      long origin = start + transfer.offset(piece, 0, pitch);
      if (transfer.piecesAlike && cursor.isAimedBy(pitch)) {
        cursor.moveTo(origin);
      } else {
        cursor.aim(transfer.aim(piece, start, pitch, addresses), addresses);
        cursor.aimedBy(pitch, origin);
      }
      cursor.access.useData(words, 0, piece.planes());
      if (undefined == null) {
        path.warp.sm.memory.access(path, cursor);
      } else {
        undefined.access(cursor);
      }
    }
    if (!store) {
      transfer.permutation.gather(words, path.warp.registers, path.frame, planes);
      if (undefined != null) {
        undefined.loaded();
      }
    }
  }

  @Override
  public boolean followsUndefined() {
    return true;
  }
}
