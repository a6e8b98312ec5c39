package io.github.warpsim.compiler.internal.step;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.compiler.internal.ir.Term;
import io.github.warpsim.compiler.internal.isa.UnsupportedFormException;
import io.github.warpsim.core.internal.exec.AccessSite;
import io.github.warpsim.core.internal.exec.Guard;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Variable;
import java.util.List;
import java.util.Set;

/** Lowers {@code ld}, {@code ldu}, {@code st} and {@code prefetch}. */
public final class Transfers {
  private Transfers() {}

  public static void load(Emitter code) {
    code.allow(Sites.MODIFIERS);
    Payload data = Payload.of(code, 0);
    if (ParameterMoves.load(code, data)) {
      return;
    }
    StateSpace space = Sites.space(code);
    AccessSite site = Sites.add(code, Site.Operation.LOAD, space, data.bytes());
    Site.CacheOperator cache = site.site().cacheOperator();
    if (site.site().ordering() != Site.Ordering.WEAK
        || cache == Site.CacheOperator.CV
        || cache == Site.CacheOperator.CG) {
      code.markPolling();
    }
    if (SharedReads.lower(code, site, data)) {
      return;
    }
    Guard guard = code.guard();
    Address address = Address.lower(code, 1, site);
    List<Value> values = data.unpack(code);
    // One local address is a different word in each lane, and a generic address may be local.
    code.emitLoad(
        space != StateSpace.LOCAL && space != StateSpace.GENERIC && !address.isLinear(),
        () ->
            values.get(0).varying
                ? new MemoryStep(site, guard, address, values)
                : new UniformLoad(site, guard, address, values));
  }

  public static void store(Emitter code) {
    code.allow(Sites.MODIFIERS);
    Payload data = Payload.of(code, 1);
    if (ParameterMoves.store(code, data)) {
      return;
    }
    StateSpace space = Sites.space(code);
    if (space == StateSpace.CONST || space == StateSpace.PARAM) {
      throw new UnsupportedFormException("kernels can only read constant and parameter memory");
    }
    store(code, space);
  }

  /** Lowers the store of an instruction whose modifiers have been checked. */
  public static void store(Emitter code, StateSpace space) {
    Payload data = Payload.of(code, 1);
    AccessSite site = Sites.add(code, Site.Operation.STORE, space, data.bytes());
    Guard guard = code.guard();
    Address address = Address.lower(code, 0, site);
    List<Value> values = data.pack(code);
    code.emit(() -> new MemoryStep(site, guard, address, values));
  }

  public static void prefetch(Emitter code) {
    code.allow(Set.of("global", "local", "L1", "L2", "L2::evict_last", "L2::evict_normal"));
    AccessSite site = Sites.add(code, Site.Operation.PREFETCH, Sites.space(code), 1);
    Guard guard = code.guard();
    Address address = Address.lower(code, 0, site);
    code.emit(() -> new MemoryStep(site, guard, address, List.of()));
  }

  /** If an operand takes the address of a device function's parameter, copies that to its stack. */
  public static void copyParameterToStack(Emitter code, Operand source) {
    if (!(source instanceof Operand.Symbol symbol)
        || symbol.variable().space() != StateSpace.PARAM
        || code.frame.isKernelParameter(symbol.variable())) {
      return;
    }
    Variable parameter = symbol.variable();
    if (!code.frame.isParameter(parameter)) {
      throw new UnsupportedFormException(
          "a result or a call's argument has no address; use " + parameter.name() + " by name");
    }
    List<Value> words = code.frame.words(parameter);
    for (int i = 0; i < words.size(); i++) {
      AccessSite site = Sites.add(code, Site.Operation.STORE, StateSpace.LOCAL, Integer.BYTES);
      Address address = new Address(code.input(code.terms.address(parameter, 4L * i)), 0);
      Value word = code.varyingInput(new Term.Read(words.get(i)));
      code.emit(() -> new MemoryStep(site, Guard.ALWAYS, address, List.of(word)));
    }
  }
}
