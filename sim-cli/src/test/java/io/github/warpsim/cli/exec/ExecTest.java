package io.github.warpsim.cli.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.warpsim.cli.Invocation;
import io.github.warpsim.cli.Main;
import io.github.warpsim.cli.Schemas;
import io.github.warpsim.core.Severity;
import io.github.warpsim.files.toolchain.Tool;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole programs, from the command line to the report. */
final class ExecTest {
  static final Path PROGRAMS = Path.of("src/test/resources/programs").toAbsolutePath();

  @TempDir static Path built;
  private static Path scenarios;

  @TempDir Path folder;

  @BeforeAll
  static void build() throws IOException {
    assumeTrue(Tool.find("nvcc").isPresent(), "needs nvcc");
    scenarios = binary("scenarios", "scenarios.cu", "-arch=compute_90", "shared");
  }

  @Test
  void answersTheRuntimeApiWithNoFinding() {
    Invocation run = Invocation.of("exec", scenarios, "--check", "--json", json(), "--", "api");
    assertThat(run.out()).as(run.err()).isEmpty();
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(report().findings()).allMatch(finding -> finding.severity() == Severity.ADVICE);
  }

  @Test
  void blackwellsScalarFormsAgreeWithTheToolkitsHostCode() {
    Invocation run =
        Invocation.of("exec", PROGRAMS.resolve("blackwell.cu"), "--arch", "b200", "--json", json());
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(report().findings()).allMatch(finding -> finding.severity() == Severity.ADVICE);
    LaunchReport wide = report().launches().get(1);
    assertThat(wide.metric("l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum")).isEqualTo(1);
    assertThat(wide.metric("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum")).isEqualTo(32);
  }

  @Test
  void aRehearsalLeavesTheKernelsHeapAsItWas() {
    Invocation run = Invocation.of("exec", scenarios, "--caches", "warm", "--", "heap");
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).as(run.err()).isZero();
  }

  @Test
  void kernelsPrintWhenTheHostWaitsAndTheProgramKeepsItsStatus() {
    Invocation run = Invocation.of("exec", scenarios, "--", "output", 7);
    assertThat(run.out()).isEqualTo("host\ndevice 1\nend\n");
    assertThat(run.err()).contains("say<<<1, 1>>>");
    assertThat(run.status()).isEqualTo(7);
  }

  @Test
  void aFaultStaysUntilTheResetAndFailsTheRun() {
    Invocation run = Invocation.of("exec", scenarios, "--", "fault");
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("out-of-bounds", "scenarios.cu:", "device1");
    assertThat(run.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"print, 0, 1199", "fault, 1, 400", "abort, 9, 599"})
  void callsThatGoAheadGiveWhatCallsThatWaitDo(String ending, int status, int launches) {
    List<Object> command = List.of("exec", scenarios, "--json", json(), "--", "loop", ending);
    Invocation waiting = Invocation.of(command, "managed");
    Report expected = report();
    Invocation ahead = Invocation.of(command);
    assertThat(ahead.status()).as(ahead.err()).isEqualTo(status);
    assertThat(ahead.out()).doesNotContain("line").isEqualTo(waiting.out());
    assertThat(report().launches()).hasSize(launches).isEqualTo(expected.launches());
    assertThat(report().timeline()).isEqualTo(expected.timeline());
    assertThat(report().findings()).isEqualTo(expected.findings());
  }

  @Test
  void aRefusedLaunchThatNobodyAskedAboutIsAWarning() {
    Invocation run = Invocation.of("exec", scenarios, "--", "unchecked");
    assertThat(run.err()).contains("refused-launch", "2048");
  }

  @Test
  void failedCallsAreWarningsUnlessTheProgramHandlesThem() {
    Invocation run = Invocation.of("exec", scenarios, "--json", json(), "--", "ignored");
    assertThat(run.status()).isZero();
    assertThat(report().findings())
        .allMatch(finding -> finding.kind().equals("failed-call"))
        .extracting(
            finding ->
                finding.count()
                    + " "
                    + finding
                        .message()
                        .replaceFirst(" failed with \\w+|$", "")
                        .replaceFirst(", but .*", ""))
        .containsExactly(
            "1 cudaMemcpy: 512 bytes at offset 0 do not fit in \"device1\", which has 256",
            "3 cudaMemset: 256 bytes at offset 4 do not fit in \"device1\", which has 256",
            "1 cudaMalloc: \"device3\" needs 1099511627776 bytes",
            "1 cudaFree: \"device1\" has been freed already",
            "1 cudaMemcpy: \"device1\" has been freed already");
  }

  @ParameterizedTest
  @ValueSource(strings = {"timing", "functional"})
  void storesToLargeRegisteredMemoryArriveOrAreRefused(String mode) {
    Invocation run = Invocation.of("exec", scenarios, "--mode", mode, "--", "registered");
    assertThat(run.out()).isEqualTo("7\n");
    assertThat(run.err()).contains("\"registered2\" through a pointer in memory");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void aProgramThatCrashesInsideACopyKeepsItsReport() {
    Invocation run = Invocation.of("exec", scenarios, "--", "crash");
    assertThat(run.err()).contains("segmentation fault", "add<<<1, 1>>>");
    assertThat(run.status()).isEqualTo(128 + 11);
  }

  @Test
  void theCallsOfCuda12WorkByTheirOldNames() {
    Invocation run = Invocation.of("exec", scenarios, "--", "old");
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void aPersistingBufferOutlastsASweepOfTheL2UntilTheReset() {
    Invocation run =
        Invocation.of(
            "exec", scenarios, "--set", "l2.size=1280KiB", "--json", json(), "--", "window");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(
            report().launches().stream()
                .map(launch -> (long) launch.metric("dram__sectors_read.sum"))
                .skip(2))
        .satisfiesExactly(
            kept -> assertThat(kept).isZero(),
            sweep -> assertThat(sweep).isPositive(),
            lost -> assertThat(lost).isEqualTo(4096));
  }

  @Test
  void aLaunchsAttributesActOnThatLaunchAlone() {
    assertThat(Invocation.of("exec", scenarios, "--json", json(), "--", "attributes").out())
        .isEmpty();
    assertThat(report().launches())
        .extracting(launch -> launch.metrics().get("launch__occupancy_limit_shared_mem").intValue())
        .containsExactly(1, 33);
  }

  @Test
  void aChipWithNoImageFailsTheLaunch() {
    Invocation run = Invocation.of("exec", scenarios, "--arch", "a100", "--", "output");
    assertThat(run.out()).isEqualTo("host\nend\n");
    assertThat(run.err())
        .contains("code for compute_90, and none that a100 can run", "refused-launch");
  }

  @Test
  void anInterruptedProgramLeavesItsReportSoFar() throws IOException, InterruptedException {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    List<String> command =
        Stream.of(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "exec",
                scenarios,
                "--json",
                json(),
                "--",
                "endless")
            .map(String::valueOf)
            .toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
      assertThat(output.lines().filter("started"::equals).findFirst()).isPresent();
      process.toHandle().destroy();
      assertThat(output.lines())
          .doesNotContain("returned")
          .endsWith("warpsim: interrupted; the report covers the work so far");
      assertThat(process.waitFor()).isNotZero();
    } finally {
      process.destroyForcibly();
    }
    assertThat(report().launches()).isNotEmpty();
    assertThat(report().findings())
        .extracting(ReportedFinding::kind)
        .contains("interrupted")
        .doesNotContain("hang");
  }

  @Test
  void anUnsupportedCallEndsTheProgramWithItsName() {
    Invocation run = Invocation.of("exec", scenarios, "--", "unsupported");
    assertThat(run.out()).isEqualTo("before\n");
    assertThat(run.err()).contains("cudaDestroyExternalMemory", "without a display");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void aLaunchStopsWhenItsProgramIsKilled() {
    Invocation run = Invocation.of("exec", scenarios, "--", "killed");
    assertThat(run.err()).contains("killed by signal 14").doesNotContain("No findings");
    assertThat(run.status()).isEqualTo(128 + 14);
  }

  @Test
  void eachProcessOfARunnerHasItsOwnDeviceAndIsNamed() throws IOException {
    String script = "\"$0\" fault & \"$0\" list & \"$0\" fork; wait";
    Invocation run = Invocation.of("exec", "--json", json(), "--", "sh", "-c", script, scenarios);
    assertThat(run.out()).isEqualTo("4077\n");
    assertThat(run.status()).isEqualTo(1);
    Schemas.assertValid("report", json());
    List<Report.HostProcess> processes = report().processes();
    assertThat(processes)
        .extracting(
            process ->
                process.command() + " " + process.launches() + " " + process.findings().size())
        .containsExactly(
            "scenarios fault 2 1",
            "scenarios fork 1 0",
            "scenarios fork 1 0",
            "scenarios list 3 0");
    assertThat(run.err()).contains("scenarios fault");
  }

  @Test
  void aSavedRangeReplaysToTheSameResult() throws IOException {
    Path saved = folder.resolve("saved");
    Invocation run =
        Invocation.of(
            "exec",
            scenarios,
            "--save-workload",
            saved,
            "--save-launches",
            "1-",
            "--dump",
            folder.resolve("live"),
            "--",
            "list");
    assertThat(run.out()).as(run.err()).isEqualTo("4077\n");
    Schemas.assertValid("workload", saved.resolve("workload.json"));

    Invocation replay =
        Invocation.of("run", saved.resolve("workload.json"), "--dump", folder.resolve("replayed"));
    assertThat(replay.status()).as(replay.err()).isZero();
    byte[] total = Files.readAllBytes(folder.resolve("replayed/device2.npy"));
    assertThat(ByteBuffer.wrap(total).order(ByteOrder.LITTLE_ENDIAN).getInt(total.length - 4))
        .isEqualTo(4077);
    assertThat(folder.resolve("live/device2.npy")).hasBinaryContent(total);

    assertThat(Invocation.of("exec", scenarios, "--save-workload", saved, "--", "list").err())
        .contains("is not empty");
  }

  @Test
  void savingALaunchThatNeverComesIsAnError() {
    Invocation run =
        Invocation.of(
            "exec", scenarios, "--save-workload", folder, "--save-launches", 3, "--", "list");
    assertThat(run.err()).contains("no process got to launch 3");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void aStaticRuntimeIsNamedAloneAndUnderARunner() throws IOException {
    Path binary = binary("static", "scenarios.cu", "-arch=compute_90", "static");
    Invocation run = Invocation.of("exec", binary, "--", "output");
    assertThat(run.err()).contains("static CUDA runtime", "-cudart shared");
    assertThat(run.status()).isEqualTo(2);
    assertThat(Invocation.of("exec", "--", "sh", "-c", "\"$0\" output", binary).err())
        .contains("static output", "-cudart shared");
  }

  @Test
  void aBinaryWithoutPtxIsToldHowToGetSome() throws IOException {
    Path source = Invocation.ROOT.resolve("examples/programs/launch_rate.cu");
    Invocation run =
        Invocation.of(
            "exec",
            binary("real", source.toString(), "-gencode=arch=compute_90,code=sm_90", "shared"));
    assertThat(run.err()).contains("no PTX", "90-real");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void anOldProgramOfTwoFilesBuilds() {
    Invocation run =
        Invocation.of(
            "exec",
            PROGRAMS.resolve("old_book.cu"),
            PROGRAMS.resolve("twice.cu"),
            "--nvcc=-rdc=true");
    assertThat(run.out()).as(run.err()).isEqualTo("992 aaaaaaaa at 1980000 kHz, overlap 1\n");
    assertThat(run.err()).doesNotContain("stands in");
    assertThat(run.status()).isZero();
  }

  @Test
  void textureReferencesAreAnsweredWithTheirReplacement() throws IOException {
    Path source =
        Files.writeString(folder.resolve("old.cu"), "texture<float, 2> image;\nint main() {}\n");
    Invocation run = Invocation.of("exec", source);
    assertThat(run.err()).contains("old.cu(1)", "cudaCreateTextureObject");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void anAscendProgramRuns() {
    Invocation run =
        Invocation.of("exec", Invocation.ROOT.resolve("examples/ascend/handover.asc"), "--check");
    assertThat(run.out()).as(run.err()).contains("received 42");
    assertThat(run.status()).isZero();
  }

  @Test
  void whatIsNotAProgramIsRefused() {
    assertThat(Invocation.of("exec", "no-such-program").err()).contains("no such program");
    assertThat(Invocation.of("exec", Invocation.ROOT.resolve("examples/transpose.json")).err())
        .contains("use warpsim run");
    assertThat(Invocation.of("exec", scenarios, "api").err()).contains("go after --");
  }

  private Path json() {
    return folder.resolve("report.json");
  }

  private Report report() {
    return Report.read(json());
  }

  private static Path binary(String name, String source, String target, String runtime)
      throws IOException {
    return Binaries.cuda(built.resolve(name), PROGRAMS.resolve(source), target, runtime);
  }
}
