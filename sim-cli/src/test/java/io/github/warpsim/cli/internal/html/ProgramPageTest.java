package io.github.warpsim.cli.internal.html;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.cli.internal.page.Browser;
import io.github.warpsim.files.json.JsonFile;
import io.github.warpsim.files.json.JsonValue;
import io.github.warpsim.files.toolchain.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** One run of a whole program, as its page in a browser, its trace and its text. */
class ProgramPageTest {
  @RegisterExtension static final Browser BROWSER = new Browser();

  private static final String CHOSEN_ROW = ".row[aria-expanded=true]";

  private static Path page;
  private static Path trace;
  private static Invocation run;

  @BeforeAll
  static void runTheProgram(@TempDir Path folder) {
    assumeTrue(Tool.find("nvcc").isPresent(), "needs nvcc");
    page = folder.resolve("page.html");
    trace = folder.resolve("trace.json");
    Path source = Invocation.ROOT.resolve("sim-cli/src/test/resources/pages/program.cu");
    run = Invocation.of("exec", "--html", page, "--trace", trace, source);
    assertThat(run.status()).as(run.err()).isOne();
  }

  @Test
  void theKernelWithTheLargestTotalLeadsAndLinksMoveBetweenLaunches() throws IOException {
    BROWSER.open(page);
    assertThat(BROWSER.texts(".totals tbody tr").get(0))
        .matches("often\\s+\\d+ us\\s+\\d\\d%\\s+100\\s.*");
    assertThat(BROWSER.texts(".kernel h2")).containsExactly("often");
    assertThat(BROWSER.texts(".launch > h3").get(0)).contains("one of 100 that did the same work");
    assertThat(BROWSER.texts(".bar small"))
        .contains("data from global, local or texture memory, or a fence");
    BROWSER.click(".totals a", "strided");
    BROWSER.click(".launches a", "Launch 1");
    BROWSER.click(".row", "sum +=");
    assertThat(BROWSER.texts("figcaption").get(0)).contains("4 sectors of 32 bytes, 100% used");
    assertThat(BROWSER.texts("mark")).doesNotContain("uncoalesced");
    BROWSER.click(".launches a", "Launch 0");
    assertThat(BROWSER.texts(".launch > h3").get(0)).startsWith("Launch 0 <<<1, 1024>>>");
    BROWSER.screenshot("program");
    BROWSER.back();
    assertThat(BROWSER.texts(".launch > h3").get(0)).startsWith("Launch 1 <<<1, 32>>>");
  }

  @Test
  void aFindingLeadsToItsLineInALaunchThatHasIt() {
    BROWSER.open(page);
    BROWSER.click(".finding header a", "program.cu:9 in strided");
    assertThat(BROWSER.texts(CHOSEN_ROW).get(0)).contains("sum +=", "uncoalesced");
    assertThat(BROWSER.texts("figcaption").get(0)).contains("32 sectors of 32 bytes, 13% used");
    assertThat(BROWSER.texts("svg .cell")).hasSize(32);
  }

  @Test
  void bothSidesOfARaceAreQuotedAndMarkedOnAPhoneInTheDark() throws IOException {
    BROWSER.open(page, 380, "dark");
    assertThat(String.join("\n", BROWSER.texts(".error .quote")))
        .contains("tile[threadIdx.x * 8] =", "<script>document.title");
    assertThat(BROWSER.value("document.title")).isEqualTo("warpsim report");
    BROWSER.click(".error .quote a", "program.cu:16");
    assertThat(BROWSER.texts(CHOSEN_ROW).get(0)).contains("tile[threadIdx.x * 8] =");
    assertThat(BROWSER.texts("mark")).filteredOn(mark -> mark.contains("race")).hasSize(2);
    assertThat(BROWSER.texts("svg .bank")).hasSize(32).startsWith("0").endsWith("31");
    BROWSER.assertDarkAndNoWiderThan(380);
    BROWSER.screenshot("program-phone");
  }

  @Test
  void theTimelineHasARowForEachStreamAndWorksByKeyboard() {
    BROWSER.open(page);
    assertThat(BROWSER.texts(".tracks > span"))
        .startsWith("default stream", "stream 1", "stream 2");
    assertThat(BROWSER.texts(".timeline .key span")).contains("often", "spin", "copies", "memsets");
    List<String> ticks = BROWSER.texts(".axis span");
    assertThat(ticks).hasSizeGreaterThan(3).doesNotHaveDuplicates();
    assertThat(BROWSER.texts(".track div")).anyMatch(label -> label.startsWith("spin: "));
    String cutOff = "one => one.textContent && one.scrollWidth > one.clientWidth";
    assertThat(BROWSER.value("[...document.querySelectorAll('.track div')].some(" + cutOff + ")"))
        .isEqualTo(false);
    BROWSER.press(".tracks", Keys.END, Keys.LEFT, "++++");
    assertThat(BROWSER.find(".readout").getText()).startsWith("often, launch 102: ");
    assertThat(BROWSER.texts(".track div")).anyMatch(label -> label.startsWith("often: "));
    assertThat(BROWSER.texts(".axis span")).doesNotHaveDuplicates().isNotEqualTo(ticks);
    BROWSER.press(".tracks", "0", Keys.DOWN, Keys.ENTER);
    assertThat(BROWSER.texts(".axis span")).isEqualTo(ticks);
    assertThat(BROWSER.texts(".kernel h2")).containsExactly("spin");
  }

  @Test
  void theTraceAndTheTextShowTheOverlap() {
    List<JsonValue> events = JsonFile.read(trace).get("traceEvents").elements();
    assertThat(events)
        .filteredOn(event -> event.get("name").asText().equals("thread_name"))
        .map(event -> event.get("args").get("name").asText())
        .containsExactly("default stream", "stream 1", "stream 2");
    List<JsonValue> spins =
        events.stream().filter(event -> event.get("name").asText().equals("spin")).toList();
    assertThat(spins).map(spin -> spin.get("tid").asLong()).containsExactly(2L, 3L);
    double start = spins.get(0).get("ts").asDouble();
    double micros = spins.get(0).get("dur").asDouble();
    assertThat(micros).isBetween(90.0, 115.0);
    assertThat(spins.get(1).get("ts").asDouble()).isBetween(start, start + micros / 2);
    assertThat(run.err())
        .containsPattern("launch +stream +start +time")
        .containsPattern("in all, with [89]\\d(\\.\\d)? us of work");
  }
}
