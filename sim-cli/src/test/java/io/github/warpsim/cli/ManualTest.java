package io.github.warpsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds README.md and docs/ to the product. A {@code warpsim} command in an {@code sh} block runs
 * as it stands; one that needs the reader's own files, cluster or packages goes in a {@code text}
 * block, where only its options are checked.
 */
class ManualTest {
  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w*)\n(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)#]*)(?:#([^)]*))?\\)");
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^ *(?:\\$ )?(?:\\./)?warpsim +([^#\n]*)(#.*)?$");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");
  private static final Set<String> OUTPUT_OPTIONS =
      Set.of("--json", "--html", "--svg", "--csv", "--sarif", "--out", "--dump");

  /** {@code LessonsTest} runs its workloads, and checks what the page says of each. */
  private static final String GUIDE = "docs/guide.md";

  /** A command's words, and the status that its comment promises. */
  private record Command(List<String> words, int status) {}

  static Stream<String> pages() throws IOException {
    try (Stream<Path> files = Files.list(Invocation.ROOT.resolve("docs"))) {
      Stream<String> docs =
          files.map(file -> "docs/" + file.getFileName()).filter(name -> name.endsWith(".md"));
      return Stream.concat(Stream.of("README.md"), docs.sorted()).toList().stream();
    }
  }

  static Stream<String> pagesToRun() throws IOException {
    List<String> pages = new ArrayList<>();
    for (String page : pages().toList()) {
      if (!page.equals(GUIDE) && !commands(page, "sh").isEmpty()) {
        pages.add(page);
      }
    }
    return pages.stream();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(String page) throws IOException {
    Path file = Invocation.ROOT.resolve(page);
    String withoutCode = prose(file).replaceAll("`[^`]*`", "");
    for (MatchResult link : LINK.matcher(withoutCode).results().toList()) {
      Path target = link.group(1).isEmpty() ? file : file.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(anchors(target)).as("the headings of %s", target).contains(link.group(2));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void commandsNameRealOptionsAndExamples(String page) throws IOException {
    for (Command command : commands(page, ".*")) {
      Invocation help = Invocation.of(command.words.get(0), "--help");
      assertThat(help.status()).as("%s", command).isZero();
      for (String word : command.words.stream().takeWhile(word -> !word.equals("--")).toList()) {
        if (word.startsWith("--")) {
          assertThat(help.out()).containsPattern(word.split("=", 2)[0] + "[^\\w-]");
        } else if (word.matches("(examples|corpus)/[^*]*\\.\\w+")) {
          assertThat(Invocation.ROOT.resolve(word)).exists();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pagesToRun")
  void commandsRun(String page, @TempDir Path outputs) throws IOException {
    for (Command command : commands(page, "sh")) {
      List<Object> arguments = new ArrayList<>();
      String option = "";
      for (String word : command.words) {
        if (word.matches("(examples|corpus)/.*")) {
          arguments.add(Invocation.ROOT.resolve(word));
        } else {
          boolean written = OUTPUT_OPTIONS.contains(option) && !word.equals("-");
          arguments.add(written || word.endsWith(".json") ? outputs.resolve(word) : word);
        }
        option = word;
      }
      Invocation run = Invocation.of(arguments.toArray());
      assertThat(run.status()).as("%s%n%s", command, run).isEqualTo(command.status);
    }
  }

  /** Returns the commands in a page's blocks of some languages. */
  private static List<Command> commands(String page, String languages) throws IOException {
    return BLOCK
        .matcher(Files.readString(Invocation.ROOT.resolve(page)))
        .results()
        .filter(block -> block.group(1).matches(languages))
        .flatMap(block -> COMMAND.matcher(block.group(2).replace("\\\n", " ")).results())
        .map(
            line ->
                new Command(words(line.group(1)), line.group().contains("exits with 1") ? 1 : 0))
        .toList();
  }

  private static List<String> words(String line) {
    return WORD.matcher(line).results().map(word -> word.group(word.start(1) < 0 ? 2 : 1)).toList();
  }

  private static String prose(Path page) throws IOException {
    return BLOCK.matcher(Files.readString(page)).replaceAll("");
  }

  /** Returns the anchors that GitHub gives a page's headings. */
  private static List<String> anchors(Path page) throws IOException {
    return prose(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .map(anchor -> anchor.toLowerCase(Locale.ROOT))
        .toList();
  }
}
