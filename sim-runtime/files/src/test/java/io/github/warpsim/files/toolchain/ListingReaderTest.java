package io.github.warpsim.files.toolchain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.Listing.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The outline of real machine code, for each encoding of branches. */
class ListingReaderTest {
  private static final int LOAD_LINE = 11;
  private static final int SUM_LINE = 12;
  private static final int BRANCH_LINE = 14;
  private static final int STORE_LINE = 15;

  private static final String SUM =
      """
      .version 8.0
      .target sm_80
      .address_size 64
      .visible .entry sum(.param .u64 data, .param .u32 count) {
        .reg .b64 at; .reg .b32 n; .reg .f32 x, total; .reg .pred p;
        ld.param.u64 at, [data]; ld.param.u32 n, [count];
        mov.f32 total, 0f00000000;
      AGAIN:
        .pragma "nounroll";
        add.u64 at, at, 4;
        ld.global.f32 x, [at];
        fma.rn.f32 total, x, x, total;
        sub.u32 n, n, 1; setp.ne.u32 p, n, 0;
        @p bra AGAIN;
        st.global.f32 [at], total;
        ret;
      }
      """;

  @ParameterizedTest
  @ValueSource(ints = {80, 90})
  void instructionsHaveTheirKindsLinesTargetsAndWaits(int capability, @TempDir Path cache) {
    Optional<Tool> ptxas = Tool.find("ptxas");
    assumeTrue(ptxas.isPresent(), "needs ptxas");
    Listing listing =
        new PtxasTool(ptxas.orElseThrow(), new CompileCache(cache))
            .usage(SUM, List.of("-arch=sm_" + capability))
            .get("sum")
            .listing()
            .get()
            .orElseThrow();

    List<Listing.Entry> accesses = ofKind(listing, Kind.ACCESS);
    assertThat(accesses).extracting(Listing.Entry::ptxLine).containsExactly(LOAD_LINE, STORE_LINE);
    Listing.Entry load = accesses.get(0);

    assertThat(ofKind(listing, Kind.FLOAT))
        .singleElement()
        .satisfies(
            sum -> {
              assertThat(sum.ptxLine()).isEqualTo(SUM_LINE);
              assertThat(sum.waits() >> load.sets() & 1).isOne();
              assertThat(sum.banks().even() + sum.banks().odd()).isEqualTo(2);
            });
    assertThat(listing.branchingLines()).containsExactly(BRANCH_LINE);
    assertThat(ofKind(listing, Kind.CONDITIONAL_BRANCH).get(0).operand())
        .isBetween(1, listing.entries().indexOf(load));
    assertThat(ofKind(listing, Kind.EXIT)).hasSize(1);
    assertThat(listing.spills()).isFalse();
  }

  private static List<Listing.Entry> ofKind(Listing listing, Kind kind) {
    return listing.entries().stream().filter(entry -> entry.kind() == kind).toList();
  }

  @Test
  void outputOfAnUnknownFormatGivesNoHints() {
    assertThat(new ListingReader(new byte[100], 90).read("sum", false)).isEmpty();
  }
}
