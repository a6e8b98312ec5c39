package io.github.warpsim.compiler.internal.step;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.compiler.internal.isa.UnsupportedFormException;
import io.github.warpsim.core.internal.exec.Guard;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.exec.Value;
import io.github.warpsim.ptx.Type;
import java.util.Set;

/**
 * The instructions on sets of lanes: {@code match}, {@code elect}, {@code activemask} and {@code
 * bar.warp.sync}.
 */
public final class LaneSets {
  private LaneSets() {}

  public static void match(Emitter code) {
    code.allow(Set.of("sync", "any", "all"));
    if (code.choice("any", "all").equals("all")) {
      Reduction.matchAll(code);
      return;
    }
    Collective.Parts parts = Collective.Parts.lower(code, code.input(code.operand(1), code.type()));
    Value result = code.output(code.operand(0), Type.B32);
    int id = code.id();
    Collective.emit(
        code,
        new Collective(parts) {
          @Override
          protected void deliver(Path path, int lanes, int group, long[] offers) {
            int distinct = 0;
            for (int todo = lanes; todo != 0; distinct++) {
              int peers =
                  Reduction.equalTo(offers[Integer.numberOfTrailingZeros(todo)], group, offers);
              path.fill(result, peers & lanes, peers);
              todo &= ~peers;
            }
            path.warp.sm.worker.recordCount(path, id, distinct);
          }
        });
  }

  public static void elect(Emitter code) {
    code.allow(Set.of("sync"));
    Collective.Parts parts = Collective.Parts.lower(code, null);
    Value leader = Collective.resultOutput(code, Type.B32);
    Value elected = Collective.predicateOutput(code);
    if (elected == null) {
      throw new UnsupportedFormException("its destination must be a pair: d|p");
    }
    Collective.emit(
        code,
        new Collective(parts) {
          @Override
          protected void deliver(Path path, int lanes, int group, long[] offers) {
            path.fill(leader, lanes, Integer.numberOfTrailingZeros(group));
            path.fill(elected, lanes, 0);
            path.fill(elected, lanes & Integer.lowestOneBit(group), 1);
          }
        });
  }

  static void synchronise(Emitter code) {
    code.allow(Set.of("warp", "sync"));
    Collective.Parts parts = Collective.Parts.lower(code, null);
    Collective.emit(
        code,
        new Collective(parts) {
          @Override
          protected void deliver(Path path, int lanes, int group, long[] offers) {
            // It only synchronises the lanes.
          }

          @Override
          protected boolean ordersMemory() {
            return true;
          }
        });
  }

  public static void activeMask(Emitter code) {
    code.allow(Set.of());
    Guard guard = code.guard();
    Value result = code.output(code.operand(0), Type.B32);
    code.emit(
        () ->
            new Step() {
              @Override
              public boolean run(Path path) {
                int lanes = guard.lanes(path);
                path.fill(result, lanes, lanes);
                return true;
              }
            });
  }
}
