package io.github.warpsim.ptx.internal.parse;

import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.ptx.internal.parse.Token.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code .file} and {@code .loc}, and decides which of the user's lines an instruction is.
 */
final class LineTable {
  /** Where toolkits, compilers and package managers put their headers. */
  private static final Pattern LIBRARY_PATH =
      Pattern.compile(
          "(?i)/(cuda[-_.0-9]*|cuda/v?[.0-9]+|bin/\\.\\.|targets/[^/]+|nvidia/[^/]+)/+include/"
              + "|/include/(c\\+\\+|cccl|crt|cub|cuda/std|thrust)/"
              + "|^/usr/(local/)?include/|/lib(64)?/(clang|gcc|llvm[^/]*)/|/(site|dist)-packages/");

  private static final Pattern TRANSLATION_UNIT = Pattern.compile("\\.(cu|c|cc|cpp|cxx)$");
  private static final Pattern COMMENTED_CALLER = Pattern.compile("@\\[ ([^:\\[]+):(\\d{1,9})");
  private static final int DEEPEST_INLINING = 256;

  private record Position(int file, int line, int column) {}

  private final Tokens tokens;
  private final String ptxFile;
  private final Map<Integer, String> paths = new HashMap<>();
  private final Map<String, Integer> byBaseName = new HashMap<>();
  private final Set<Integer> libraries = new HashSet<>();
  private final Set<Integer> unplaced = new HashSet<>();

  /** {@code inlined_at} names the latest {@code .loc} at a position, which may be inlined too. */
  private final Map<Position, Location> latest = new HashMap<>();

  LineTable(Tokens tokens, String ptxFile) {
    this.tokens = tokens;
    this.ptxFile = ptxFile;
  }

  /** Parses what follows {@code .file}. */
  void file() {
    int number = tokens.count("a file's number");
    String path = tokens.expect(Kind.STRING, "a file's name in quotes");
    if (tokens.at(Kind.STRING)) {
      // LLVM may give the directory and the name apart.
      String name = tokens.take().text();
      path = name.startsWith("/") || path.isEmpty() ? name : path + "/" + name;
    }
    while (tokens.accept(",")) {
      tokens.expect(Kind.NUMBER, "a timestamp or size");
    }
    paths.put(number, path);
    String slashed = path.replace('\\', '/');
    byBaseName.putIfAbsent(slashed.substring(slashed.lastIndexOf('/') + 1), number);
    if (TRANSLATION_UNIT.matcher(path).find()) {
      return;
    }
    if (LIBRARY_PATH.matcher(slashed).find()) {
      libraries.add(number);
    } else if (!slashed.contains("/")) {
      unplaced.add(number);
    }
  }

  /** Parses what follows {@code .loc}. */
  Location location() {
    Position position = position();
    String comment = tokens.trailingComment();
    Location caller = null;
    while (tokens.accept(",")) {
      String attribute = tokens.expect(Kind.NAME, "function_name or inlined_at");
      if (attribute.equals("inlined_at")) {
        caller =
            latest.computeIfAbsent(position(), at -> new Location(at.file(), at.line(), null, ""));
      } else if (attribute.equals("function_name")
          && (tokens.at(Kind.NAME) || tokens.at(Kind.DOTTED))) {
        tokens.take();
        if (tokens.accept("+")) {
          tokens.count("an offset");
        }
      } else {
        throw tokens.error(
            "a .loc continues with 'function_name LABEL, inlined_at FILE LINE COLUMN'");
      }
    }
    Location location = new Location(position.file(), position.line(), caller, comment);
    latest.put(position, location);
    return location;
  }

  /** Starts on a function, given its first {@code .loc}. */
  Attribution attribution(@Nullable Location first) {
    return new Attribution(first);
  }

  private Position position() {
    return new Position(
        tokens.count("a file's number"), tokens.count("a line number"), tokens.count("a column"));
  }

  /** Gives one function's instructions their lines, in order. */
  final class Attribution {
    private final int homeFile;
    private @Nullable Location location;
    private @Nullable SourceLine current;
    private boolean usersLineSeen;

    private Attribution(@Nullable Location first) {
      homeFile = first == null ? -1 : outermost(first).file();
      moveTo(first);
    }

    SourceLine next(@Nullable Location at, int ptxLine) {
      moveTo(at);
      return current != null ? current : new SourceLine(ptxFile, ptxLine);
    }

    /**
     * Takes the innermost frame that is the user's. Without one, code stays with the user's line
     * before it, or if there was none, as in a library's own kernel, with its outermost frame.
     */
    @SuppressWarnings("ReferenceEquality") // Each .loc is one object.
    private void moveTo(@Nullable Location at) {
      if (at == null || at == location) {
        return;
      }
      location = at;
      SourceLine users = usersLine(at);
      Location outermost = outermost(at);
      String path = paths.get(outermost.file());
      if (users != null) {
        current = users;
        usersLineSeen = true;
      } else if (!usersLineSeen && path != null && outermost.line() > 0) {
        current = new SourceLine(path, outermost.line());
      }
    }

    private @Nullable SourceLine usersLine(Location at) {
      SourceLine found = null;
      Location frame = at;
      for (int depth = 0; found == null && frame != null && depth < DEEPEST_INLINING; depth++) {
        found = ifUsers(frame.file(), frame.line());
        frame = frame.caller();
      }
      Matcher caller = COMMENTED_CALLER.matcher(at.comment());
      while (found == null && caller.find()) {
        found =
            ifUsers(
                byBaseName.getOrDefault(caller.group(1), -1), Integer.parseInt(caller.group(2)));
      }
      return found;
    }

    /**
     * A header without a directory could be anyone's, so it counts only if the function is in it.
     */
    private @Nullable SourceLine ifUsers(int file, int line) {
      String path = paths.get(file);
      boolean library = libraries.contains(file) || (unplaced.contains(file) && file != homeFile);
      return path == null || library || line == 0 ? null : new SourceLine(path, line);
    }
  }

  private static Location outermost(Location location) {
    Location frame = location;
    for (int depth = 0; depth < DEEPEST_INLINING; depth++) {
      Location caller = frame.caller();
      if (caller == null) {
        break;
      }
      frame = caller;
    }
    return frame;
  }
}
