package io.github.warpsim.files.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.github.warpsim.core.internal.machine.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Asks ptxas, which needs no GPU, what it allocates for each kernel of a module. */
public record PtxasTool(Tool tool, CompileCache cache) {
  private static final Pattern ENTRY =
      Pattern.compile("Compiling entry function '([^']+)' for 'sm_(\\d{1,4})");
  private static final Pattern BEFORE_ENTRY = Pattern.compile("(?=Compiling entry function)");
  private static final Pattern REGISTERS = Pattern.compile("Used (\\d{1,9}) registers");
  private static final Pattern UNKNOWN_RELEASE =
      Pattern.compile("Unsupported \\.version|is not defined for option");
  private static final Pattern SPILLS = Pattern.compile(" [1-9]\\d* bytes spill");

  /**
   * One kernel's registers per thread, and its machine code, which is read when it is asked for.
   */
  public record Usage(int registers, Supplier<Optional<Listing>> listing) {}

  /** What ptxas printed, and the cubin if it made one. The cache keeps them with a NUL between. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Output(String log, byte[] cubin) {
    static Output of(byte[] kept) {
      int end = Bytes.indexOf(kept, (byte) 0);
      return new Output(
          new String(kept, 0, end, UTF_8), Arrays.copyOfRange(kept, end + 1, kept.length));
    }

    byte[] bytes() {
      return Bytes.concat(log.replace('\0', ' ').getBytes(UTF_8), new byte[1], cubin);
    }
  }

  /**
   * Returns each kernel's usage by entry name, or nothing if this ptxas cannot compile the module.
   *
   * @param flags such as {@code -arch=sm_90}
   */
  public Map<String, Usage> usage(String ptx, List<String> flags) {
    List<String> withLines = Stream.concat(flags.stream(), Stream.of("-lineinfo")).toList();
    Output output = run(ptx, withLines, result -> result.status() == 0 ? result.output() : "");
    Map<String, Usage> usage = new HashMap<>();
    // A kernel's part of the log also has the functions that it calls.
    for (String part : BEFORE_ENTRY.split(output.log(), -1)) {
      Matcher entry = ENTRY.matcher(part);
      Matcher registers = REGISTERS.matcher(part);
      if (entry.find() && registers.find()) {
        String name = entry.group(1);
        ListingReader reader = new ListingReader(output.cubin(), Integer.parseInt(entry.group(2)));
        boolean spills = SPILLS.matcher(part).find();
        usage.put(
            name, new Usage(Integer.parseInt(registers.group(1)), () -> reader.read(name, spills)));
      }
    }
    return usage;
  }

  /**
   * Returns what ptxas finds wrong with a module. PTX that is newer than this ptxas is not judged.
   *
   * @param target such as {@code -arch=sm_90}
   */
  public Optional<String> errors(String ptx, String target) {
    String log =
        run(
                ptx,
                List.of(target, "-c", "-O0"),
                result ->
                    result.status() == 0
                        ? ""
                        : result
                            .output()
                            .replaceAll("\\S*module\\.ptx", "application ptx input")
                            .strip())
            .log();
    return Optional.of(log)
        .filter(text -> text.contains("ptxas fatal") && !UNKNOWN_RELEASE.matcher(text).find());
  }

  /** Returns what is kept of a run, from the cache if it is there. */
  private Output run(String ptx, List<String> flags, Function<Tool.Result, String> kept) {
    List<String> command = new ArrayList<>(List.of(tool.executable().toString(), "-v", ptx));
    command.addAll(flags);
    Optional<byte[]> known = cache.find(command);
    if (known.isPresent()) {
      return Output.of(known.get());
    }
    try (Scratch scratch = new Scratch()) {
      Path input = Files.writeString(scratch.folder().resolve("module.ptx"), ptx);
      List<String> arguments = new ArrayList<>(flags);
      Path cubin = scratch.folder().resolve("module.cubin");
      arguments.addAll(List.of("-v", input.toString(), "-o", cubin.toString()));
      Tool.Result result = tool.run(arguments);
      Output output =
          new Output(
              kept.apply(result), Files.exists(cubin) ? Files.readAllBytes(cubin) : new byte[0]);
      // An error in the PTX will recur, so it is cached too. A killed ptxas is tried again.
      if (result.status() == 0 || result.output().contains("ptxas fatal")) {
        cache.keep(command, List.of(tool), output.bytes());
      }
      return output;
    } catch (IOException noTemporaryFolder) {
      return new Output("", new byte[0]);
    }
  }
}
