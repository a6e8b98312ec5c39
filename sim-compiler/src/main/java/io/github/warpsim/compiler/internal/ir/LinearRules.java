package io.github.warpsim.compiler.internal.ir;

import io.github.warpsim.compiler.internal.ir.Linear.Fixed;
import io.github.warpsim.compiler.internal.ir.Linear.Index;
import io.github.warpsim.compiler.internal.ir.Linear.Lanes;
import io.github.warpsim.compiler.internal.ir.Linear.Part;
import io.github.warpsim.compiler.internal.ir.Linear.Sum;
import io.github.warpsim.compiler.internal.isa.ops.BitOps;
import io.github.warpsim.compiler.internal.isa.ops.Comparisons;
import io.github.warpsim.compiler.internal.isa.ops.Conversions;
import io.github.warpsim.compiler.internal.isa.ops.Integers;
import io.github.warpsim.core.internal.exec.Bits;
import io.github.warpsim.core.internal.exec.WarpShape;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the {@link Linear} form of an operation's result from those of its operands. */
final class LinearRules {
  private static final int MOST_PARTS = 4;
  private static final Term ZERO = Term.ofWide(0);
  private static final Term ONE = Term.ofWide(1);
  private static final Term MINUS_ONE = Term.ofWide(-1);
  private static final Term EVERY_LANE = Term.of(-1);
  private static final Set<Class<?>> FAMILIES =
      Set.of(Integers.class, BitOps.class, Comparisons.class, Conversions.class, Bits.class);

  private final UnaryOperator<Term> keeper;

  /** Takes what computes a term once, into a value, and returns a read of that. */
  LinearRules(UnaryOperator<Term> keeper) {
    this.keeper = keeper;
  }

  /** Returns the form of a special register or of a word of the arguments, if it has one. */
  static @Nullable Linear special(Term.Call call) {
    String name = call.method().getName();
    return switch (name) {
      case "parameter", "blockSize", "gridSize" -> new Fixed(call, false);
      case "blockIndex" -> new Fixed(call, true);
      case "threadX", "threadY", "threadZ" ->
          new Index(
              new Term.Call(call.method(), List.of(Term.PATH, Term.of(0))),
              Stream.of("X", "Y", "Z").map(axis -> name.endsWith(axis) ? ONE : ZERO).toList());
      default -> null;
    };
  }

  /** Returns the form of a call's result, or null if it has none. */
  @Nullable Linear apply(Method method, List<Linear> operands) {
    Term first = new Term.Call(method, operands.stream().map(Linear::first).toList());
    if (operands.stream().allMatch(Fixed.class::isInstance)) {
      return new Fixed(first, operands.stream().anyMatch(each -> ((Fixed) each).perBlock()));
    }
    if (!FAMILIES.contains(method.getDeclaringClass())
        || Stream.of(method.getParameterTypes())
            .anyMatch(type -> type == float.class || type == double.class)) {
      return null;
    }
    if (operands.stream().anyMatch(Lanes.class::isInstance)) {
      return logic(method, operands);
    }
    if (method.getDeclaringClass() == Comparisons.class) {
      return operands.size() == 2
          ? compare(method.getName(), operands.get(0), operands.get(1))
          : null;
    }
    Linear result = arithmetic(method, operands);
    return result instanceof Index index
        ? new Index(first, index.slopes())
        : result instanceof Sum sum ? new Sum(first, sum.parts()) : null;
  }

  /** Returns the result's slopes or parts. Its value in lane 0 is left to the caller. */
  private @Nullable Linear arithmetic(Method method, List<Linear> operands) {
    Linear a = operands.get(0);
    Linear b = operands.get(Math.min(1, operands.size() - 1));
    Linear c = operands.get(operands.size() - 1);
    return switch (method.getName()) {
      case "add" -> plus(a, b);
      case "sub" -> plus(a, times(b, MINUS_ONE));
      case "neg" -> times(a, MINUS_ONE);
      case "not" -> method.getDeclaringClass() == BitOps.class ? times(a, MINUS_ONE) : null;
      case "mul" -> product(a, b);
      case "mad" -> plus(product(a, b), c);
      case "shl" ->
          b.first() instanceof Term.Constant count && b instanceof Fixed && count.bits() >>> 5 == 0
              ? times(a, Term.ofWide(1L << count.bits()))
              : null;
      case "extend", "widenSigned" -> extend(a, true);
      case "extendUnsigned", "widenUnsigned" -> extend(a, false);
      case "mulWide" -> product(extend(a, true), extend(b, true));
      case "mulWideUnsigned" -> product(extend(a, false), extend(b, false));
      case "madWide" -> plus(product(extend(a, true), extend(b, true)), c);
      case "madWideUnsigned" -> plus(product(extend(a, false), extend(b, false)), c);
      default -> null;
    };
  }

  /** Returns a 32-bit value in 64 bits. */
  Linear extend(Linear value, boolean signed) {
    Term first = widen(value.first(), signed);
    if (value instanceof Index index) {
      Index flipped = new Index(keeper.apply(asSigned(index.first(), signed)), index.slopes());
      return new Sum(
          first, List.of(new Part(flipped, ONE, keeper.apply(ofShape("mayWrap", flipped)))));
    }
    return new Fixed(first, ((Fixed) value).perBlock());
  }

  private @Nullable Linear product(Linear a, Linear b) {
    if (a instanceof Fixed factor && b instanceof Fixed) {
      return factor;
    }
    Linear factor = a instanceof Fixed ? a : b;
    return factor instanceof Fixed fixed && !fixed.perBlock()
        ? times(a instanceof Fixed ? b : a, widen(fixed.first(), true))
        : null;
  }

  private Linear times(Linear value, Term factor) {
    if (value instanceof Index index) {
      return new Index(
          index.first(), index.slopes().stream().map(slope -> times(slope, factor)).toList());
    }
    if (value instanceof Sum sum) {
      return new Sum(
          sum.first(),
          sum.parts().stream()
              .map(part -> new Part(part.index(), times(part.scale(), factor), part.mayWrap()))
              .toList());
    }
    return value;
  }

  private @Nullable Linear plus(@Nullable Linear a, Linear b) {
    if (a instanceof Index left && b instanceof Index right) {
      return new Index(
          left.first(),
          IntStream.range(0, left.slopes().size())
              .mapToObj(axis -> plus(left.slopes().get(axis), right.slopes().get(axis)))
              .toList());
    }
    if (a instanceof Sum left && b instanceof Sum right) {
      List<Part> parts = Stream.concat(left.parts().stream(), right.parts().stream()).toList();
      return parts.size() > MOST_PARTS ? null : new Sum(left.first(), parts);
    }
    return a instanceof Fixed ? b : a;
  }

  private Term times(Term a, Term b) {
    if (a instanceof Term.Constant left && b instanceof Term.Constant right) {
      return Term.ofWide(left.bits() * right.bits());
    }
    return a.equals(ZERO)
        ? ZERO
        : keeper.apply(a.equals(ONE) ? b : Term.call(Bits.class, "multiply", a, b));
  }

  private Term plus(Term a, Term b) {
    if (a instanceof Term.Constant left && b instanceof Term.Constant right) {
      return Term.ofWide(left.bits() + right.bits());
    }
    return a.equals(ZERO)
        ? b
        : b.equals(ZERO) ? a : keeper.apply(Term.call(Bits.class, "add", a, b));
  }

  private static @Nullable Linear compare(String relation, Linear a, Linear b) {
    boolean swapped = a instanceof Fixed;
    if (!((swapped ? b : a) instanceof Index index)
        || !((swapped ? a : b) instanceof Fixed bound)) {
      return null;
    }
    boolean signed = !relation.endsWith("Unsigned");
    Index flipped = new Index(asSigned(index.first(), signed), index.slopes());
    Term limit = widen(asSigned(bound.first(), signed), true);
    Term below = ofShape("lanesBelow", flipped, limit);
    Term atMost = ofShape("lanesBelow", flipped, Term.call(Bits.class, "add", limit, ONE));
    return switch (relation) {
      case "lt", "ltUnsigned" -> new Lanes(swapped ? exclusiveOr(atMost, EVERY_LANE) : below);
      case "le", "leUnsigned" -> new Lanes(swapped ? exclusiveOr(below, EVERY_LANE) : atMost);
      case "eq" -> new Lanes(exclusiveOr(below, atMost));
      case "ne" -> new Lanes(exclusiveOr(exclusiveOr(below, atMost), EVERY_LANE));
      default -> null;
    };
  }

  /** Combines predicates, of which any that is fixed stands for all lanes or none. */
  private static @Nullable Linear logic(Method method, List<Linear> operands) {
    if (method.getDeclaringClass() == Bits.class && method.getName().equals("not")) {
      return new Lanes(exclusiveOr(operands.get(0).first(), EVERY_LANE));
    }
    if (!Set.of("and", "or", "xor").contains(method.getName())) {
      return null;
    }
    List<Term> masks = new ArrayList<>();
    for (Linear operand : operands) {
      masks.add(
          operand instanceof Lanes
              ? operand.first()
              : Term.call(Bits.class, "choose", operand.first(), EVERY_LANE, Term.of(0)));
    }
    return new Lanes(new Term.Call(method, masks));
  }

  private static Term ofShape(String method, Index index, Term... more) {
    List<Term> arguments = new ArrayList<>(List.of(Term.PATH, index.first()));
    for (Term slope : index.slopes()) {
      arguments.add(
          slope instanceof Term.Constant constant
              ? Term.of((int) constant.bits())
              : Term.call(Bits.class, "low", slope));
    }
    arguments.addAll(List.of(more));
    return Term.call(WarpShape.class, method, arguments.toArray(Term[]::new));
  }

  /** Unsigned numbers less 2^31 have their order and their differences as signed ones. */
  private static Term asSigned(Term value, boolean signed) {
    return signed ? value : exclusiveOr(value, Term.of(Integer.MIN_VALUE));
  }

  private static Term exclusiveOr(Term a, Term b) {
    return Term.call(Bits.class, "exclusiveOr", a, b);
  }

  private static Term widen(Term value, boolean signed) {
    if (value.wide()) {
      return value;
    }
    return value instanceof Term.Constant constant
        ? Term.ofWide(signed ? (int) constant.bits() : Bits.widenUnsigned((int) constant.bits()))
        : Term.call(Bits.class, signed ? "widenSigned" : "widenUnsigned", value);
  }
}
