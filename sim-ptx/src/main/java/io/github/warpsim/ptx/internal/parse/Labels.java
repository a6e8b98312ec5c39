package io.github.warpsim.ptx.internal.parse;

import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.internal.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The labels and branch tables of a block in braces. They are looked up once the function is read,
 * since a branch may come before its label and inline assembly repeats names from block to block.
 */
final class Labels {
  private final Tokens tokens;
  private final @Nullable Labels parent;
  private final Map<String, Operand.Label> labels = new HashMap<>();
  private final Map<String, List<Token>> tables = new HashMap<>();

  Labels(Tokens tokens, @Nullable Labels parent) {
    this.tokens = tokens;
    this.parent = parent;
  }

  void define(Token name, int target) {
    requireNew(name);
    labels.put(name.text(), new Operand.Label(name.text(), target));
  }

  void defineTable(Token name, List<Token> targets) {
    requireNew(name);
    tables.put(name.text(), targets);
  }

  Operand label(Token name) {
    for (Labels block = this; block != null; block = block.parent) {
      Operand label = block.labels.get(name.text());
      if (label != null) {
        return label;
      }
    }
    Stream<String> known = outwards().flatMap(block -> block.labels.keySet().stream());
    throw missing("label ", name, known);
  }

  Operand table(Token name) {
    for (Labels block = this; block != null; block = block.parent) {
      List<Token> targets = block.tables.get(name.text());
      if (targets != null) {
        return new Operand.Vector(targets.stream().map(block::label).toList());
      }
    }
    Stream<String> known = outwards().flatMap(block -> block.tables.keySet().stream());
    throw missing(".branchtargets table ", name, known);
  }

  private Stream<Labels> outwards() {
    return Stream.iterate(this, Objects::nonNull, block -> block.parent);
  }

  private RuntimeException missing(String what, Token name, Stream<String> known) {
    return tokens.error(
        name.line(),
        "there is no " + what + name.described() + " in scope" + Spelling.hint(name.text(), known));
  }

  private void requireNew(Token name) {
    if (labels.containsKey(name.text()) || tables.containsKey(name.text())) {
      throw tokens.error(
          name.line(),
          "the label " + name.described() + " is defined twice; wrap repeated assembly in { }");
    }
  }
}
