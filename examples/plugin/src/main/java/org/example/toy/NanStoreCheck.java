package org.example.toy;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.GlobalView;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.core.spi.Site;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Under {@code --check}, on any chip, finds the lines that store a float that is not a number. */
final class NanStoreCheck implements Check {
  @Override
  public Observer watch(LaunchInfo launch, Consumer<Finding> findings) {
    return new Observer() {
      @Override
      public void access(Access access, GlobalView memory) {
        Site site = access.site();
        if (site.operation() != Site.Operation.STORE || !site.instruction().has("f32")) {
          return;
        }
        for (int lane = 0; lane < 32; lane++) {
          if ((access.mask() >>> lane & 1) != 0 && holdsNan(access, lane)) {
            String message = "a NaN is stored by " + access.warp().describe(lane);
            findings.accept(
                Finding.warning("nan-stored", site.source(), message, "look for 0/0 or inf - inf"));
            return;
          }
        }
      }
    };
  }

  private static boolean holdsNan(Access access, int lane) {
    return IntStream.range(0, access.bytes() / Float.BYTES)
        .anyMatch(index -> Float.isNaN(Float.intBitsToFloat(access.word(lane, index))));
  }
}
