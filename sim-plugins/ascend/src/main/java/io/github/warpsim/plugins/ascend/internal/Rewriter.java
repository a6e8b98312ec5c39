package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.core.WarpsimException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Removes the qualifiers that no macro can translate, keeping every line and column.
 *
 * <p>{@code __ubuf__} on an array or a scalar is CUDA's {@code __shared__}. On a pointer it only
 * says where that points; as {@code __shared__} it would make one pointer for the whole block.
 */
final class Rewriter {
  private static final Pattern NOT_CODE =
      Pattern.compile(
          "//[^\\n]*+|/\\*.*?\\*/|R\"(\\w*)\\(.*?\\)\\1\"|\"(?:[^\"\\\\\\n]++|\\\\.)*+\""
              + "|(?<![0-9a-fA-F])'(?:[^'\\\\\\n]|\\\\.){1,8}+'",
          Pattern.DOTALL);
  private static final Pattern TOKEN = Pattern.compile("\\w+|::|\\S");
  private static final Pattern HYBRID_WORD =
      Pattern.compile("\\b(__vector__|__simt_vf__|__simt_callee__|__simd_vf__|asc_vf_call)\\b");
  private static final Pattern HYBRID_HEADER =
      Pattern.compile("#\\s*include\\s*[<\"](kernel_operator\\.h|c_api/asc_simd\\.h)");
  private static final Set<String> ATTRIBUTES =
      Set.of("__align__", "alignas", "__attribute__", "decltype");

  /** A pointer, a reference, the end of a cast, a pointer to an array, or an initial value. */
  private static final Set<String> NOT_STORAGE = Set.of("*", "&", ">", "(", "=");

  private static final Set<String> BOUNDARIES = Set.of(";", "{", "}");

  private final String file;
  private final String text;
  private final String code;
  private final List<MatchResult> tokens;

  Rewriter(String file, String text) {
    this.file = file;
    this.text = text;
    code = NOT_CODE.matcher(text).replaceAll(found -> blank(found.group()));
    tokens = TOKEN.matcher(code).results().toList();
  }

  String rewrite() {
    refuseHybridCode();
    StringBuilder result = new StringBuilder(text);
    Deque<String> brackets = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      boolean remove = false;
      switch (word(i)) {
        case "(", "{" -> brackets.push(word(i));
        case ")", "}" -> brackets.poll();
        case "__ubuf__" -> remove = "(".equals(brackets.peek()) || !declaresStorage(i);
        case "__aicore__" -> remove = declarationHas(i, "__global__");
        case "__maxnreg__" -> {
          if (declarationHas(i, "__launch_bounds__")) {
            throw error(tokens.get(i).start(), "give __launch_bounds__ or __maxnreg__, not both");
          }
        }
        default -> {}
      }
      if (remove) {
        result.replace(tokens.get(i).start(), tokens.get(i).end(), blank(word(i)));
      }
    }
    return result.toString();
  }

  private void refuseHybridCode() {
    Optional<MatchResult> found =
        Stream.concat(
                HYBRID_HEADER.matcher(text).results().filter(at -> code.charAt(at.start()) == '#'),
                HYBRID_WORD.matcher(code).results())
            .findFirst();
    if (found.isPresent()) {
      throw error(
          found.get().start(),
          found.get().group(1)
              + " belongs to Ascend C's SIMD or hybrid mode, and only pure SIMT is simulated;"
              + " make the SIMT function a __global__ kernel launched with four parameters");
    }
  }

  /** Returns whether the {@code __ubuf__} at a token declares arrays or scalars. */
  private boolean declaresStorage(int qualifier) {
    if (declarationHas(qualifier, "typedef") || declarationHas(qualifier, "using")) {
      return false;
    }
    int end = endOfMacro(qualifier);
    boolean named = false;
    int angles = 0;
    for (int i = qualifier + 1; i < end; i++) {
      String word = word(i);
      if (word.equals("[") || (word.equals("(") && ATTRIBUTES.contains(word(i - 1)))) {
        i = closing(i);
      } else if (word.equals("<") || angles > 0) {
        angles += word.equals("<") ? 1 : word.equals(">") ? -1 : 0;
      } else if (NOT_STORAGE.contains(word)) {
        if (named) {
          throw error(
              tokens.get(qualifier).start(),
              "this __ubuf__ declares both memory and a pointer; declare them separately");
        }
        return false;
      } else if (word.equals(";")) {
        return true;
      }
      named |= angles == 0 && word.equals(",");
    }
    if (!word(end - 1).equals("]")) {
      throw error(
          tokens.get(qualifier).start(),
          "cannot tell whether this __ubuf__ declares memory or a pointer; write it in the"
              + " declaration itself and not in a macro");
    }
    return true;
  }

  /** Returns the token after a directive that holds the given one, or else after the last. */
  private int endOfMacro(int token) {
    int start = tokens.get(token).start();
    int lineStart = code.lastIndexOf('\n', start) + 1;
    int lineEnd = code.indexOf('\n', start);
    String line = code.substring(lineStart, lineEnd < 0 ? code.length() : lineEnd).strip();
    if (!line.startsWith("#") || line.endsWith("\\") || lineEnd < 0) {
      return tokens.size();
    }
    int end = token;
    while (end < tokens.size() && tokens.get(end).start() < lineEnd) {
      end++;
    }
    return end;
  }

  private int closing(int opening) {
    int depth = 0;
    int i = opening;
    do {
      depth += "([{".contains(word(i)) ? 1 : ")]}".contains(word(i)) ? -1 : 0;
    } while (depth > 0 && ++i < tokens.size());
    return i;
  }

  private boolean declarationHas(int token, String wanted) {
    for (int step = -1; step <= 1; step += 2) {
      for (int i = token; i >= 0 && i < tokens.size() && !BOUNDARIES.contains(word(i)); i += step) {
        if (word(i).equals(wanted)) {
          return true;
        }
        if (word(i).equals("#")) {
          break;
        }
      }
    }
    return false;
  }

  private String word(int token) {
    return tokens.get(token).group();
  }

  private WarpsimException error(int offset, String problem) {
    long line = text.chars().limit(offset).filter(c -> c == '\n').count() + 1;
    return new WarpsimException(file + ":" + line + ": " + problem);
  }

  private static String blank(String text) {
    char[] blanks = text.toCharArray();
    for (int i = 0; i < blanks.length; i++) {
      blanks[i] = blanks[i] == '\n' ? '\n' : ' ';
    }
    return new String(blanks);
  }
}
