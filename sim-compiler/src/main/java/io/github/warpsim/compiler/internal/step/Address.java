package io.github.warpsim.compiler.internal.step;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.compiler.internal.ir.Indexing;
import io.github.warpsim.compiler.internal.ir.Linear;
import io.github.warpsim.compiler.internal.ir.Term;
import io.github.warpsim.compiler.internal.isa.UnsupportedFormException;
import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.SiteCursor;
import io.github.warpsim.core.internal.exec.UndefinedRegisters;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.spi.UndefinedValues;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Type;
import io.github.warpsim.ptx.Variable;
import org.jspecify.annotations.Nullable;

/**
 * A bracketed address: a register, or nothing, plus an offset.
 *
 * @param leader an earlier access of the block with the same lanes and pattern, if there is one
 * @param product for {@code a[i]}, the scaled index; the register then holds only {@code a}
 * @param linear the form that takes the register's place; with a leader, neither is needed
 */
public record Address(
    @Nullable Value register,
    long offset,
    Emitter.@Nullable Leader leader,
    Indexing.@Nullable Product product,
    @Nullable LinearAddress linear) {
  /** Makes an address that is just a register and an offset. */
  public Address(@Nullable Value register, long offset) {
    this(register, offset, null, null, null);
  }

  /** Lowers an instruction's address operand, as an input of its next effect. */
  public static Address lower(Emitter code, int position, AccessSite site) {
    if (code.operand(position) instanceof Operand.Address operand
        && operand.base() instanceof Operand.Register base) {
      Linear.Sum sum = code.linearity.address(code.terms.of(base, typeOf(base)));
      if (sum != null) {
        Emitter.Leader own = new Emitter.Leader(site, operand.offset());
        Emitter.Leader leader = code.leader(code.frame.register(base), own);
        LinearAddress linear = leader == null ? new LinearAddress(code, sum) : null;
        return new Address(null, operand.offset(), leader, null, linear);
      }
      Indexing.Element element = code.indexing.element(code.frame.register(base));
      if (element != null) {
        Indexing.Product product = element.product();
        code.input(new Term.Read(product.index()));
        return new Address(
            code.input(new Term.Read(element.pointer())),
            operand.offset(),
            code.leader(product.key(), new Emitter.Leader(site, operand.offset())),
            product,
            null);
      }
    }
    Address address = lower(code, position, site.space());
    return address.register == null
        ? address
        : new Address(
            address.register,
            address.offset,
            code.leader(address.register, new Emitter.Leader(site, address.offset)),
            null,
            null);
  }

  /** Lowers an address that its step reads lane by lane with {@link #of}, with no lane pattern. */
  public static Address lower(Emitter code, int position, StateSpace space) {
    if (!(code.operand(position) instanceof Operand.Address address)) {
      throw new UnsupportedFormException("operand " + (position + 1) + " must be an [address]");
    }
    return lower(code, address, space);
  }

  /** Lowers such an address that is not an operand by itself. */
  public static Address lower(Emitter code, Operand.Address address, StateSpace space) {
    if (address.base() instanceof Operand.Register register) {
      return new Address(code.input(register, typeOf(register)), address.offset());
    }
    if (!(address.base() instanceof Operand.Symbol symbol)) {
      return new Address(null, address.offset());
    }
    Variable variable = symbol.variable();
    if (space != StateSpace.GENERIC
        && space != variable.space()
        && variable.space() != StateSpace.PARAM) {
      throw new UnsupportedFormException(variable.name() + " is in another state space");
    }
    long window =
        space == StateSpace.GENERIC ? AddressConversions.window(code, variable.space()) : 0;
    Term start = code.terms.address(variable, 0);
    return start instanceof Term.Constant constant
        ? new Address(null, constant.bits() + window + address.offset())
        : new Address(code.input(start), window + address.offset());
  }

  private static Type typeOf(Operand.Register register) {
    return switch (register.type().bits()) {
      case Long.SIZE -> Type.U64;
      case Short.SIZE -> Type.U16;
      default -> Type.U32;
    };
  }

  /** Tells whether it differs between lanes although its inputs are scalars. */
  boolean isLinear() {
    return linear != null || (leader != null && register == null);
  }

  /** Returns one lane's address, without any product. */
  public long of(Path path, int lane) {
    return register == null ? offset : path.getLong(register, lane) + offset;
  }

  /** Reports the lanes whose address is undefined. */
  public void use(Path path, int lanes, Instruction instruction) {
    UndefinedRegisters.use(
        path,
        lanes,
        product == null ? register : product.index(),
        instruction,
        UndefinedValues.Use.ADDRESS);
  }

  /** Points a site's cursor at the lanes' addresses, and returns it. */
  public SiteCursor aim(Path path, int lanes, AccessSite site) {
    Worker worker = path.warp.sm.worker;
    SiteCursor cursor = worker.cursor(site);
    if (product != null) {
      long start = of(path, Integer.numberOfTrailingZeros(lanes));
      if (leader == null) {
        cursor.aim(path, lanes, start, product.index(), product.scale(), product.signed());
      } else {
        cursor.followInto(worker.cursor(leader.site()), start);
      }
    } else if (linear != null) {
      linear.aim(path, lanes, offset, cursor);
    } else if (leader == null) {
      cursor.aim(path, lanes, register, offset);
    } else {
      cursor.follow(worker.cursor(leader.site()), offset - leader.offset());
    }
    return cursor;
  }
}
