package io.github.warpsim.ptx.internal;

import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Program;
import io.github.warpsim.ptx.Program.Linkage;
import io.github.warpsim.ptx.PtxException;
import io.github.warpsim.ptx.Variable;
import io.github.warpsim.ptx.Variable.Initializer;
import io.github.warpsim.ptx.Variable.Relocation;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Joins separately compiled modules into one program, as nvlink would. */
public final class Linker {
  /** What one module says of a name. Exactly one of the function and the variable is there. */
  private record Declaration(
      Input input, Linkage linkage, @Nullable Function function, @Nullable Variable variable) {

    int line() {
      return function != null ? function.ptxLine() : Objects.requireNonNull(variable).ptxLine();
    }

    /** A function that is declared visible but has no body defines nothing. */
    Linkage strength() {
      return function != null && !function.defined() ? Linkage.EXTERN : linkage;
    }

    String place() {
      return input.program.file() + ":" + line();
    }

    PtxException error(String problem) {
      return new PtxException(input.program.file(), line(), problem);
    }
  }

  /** The declaration that each name of the linked program stands for. */
  private final Map<String, Declaration> chosen = new LinkedHashMap<>();

  private final Set<String> takenNames = new HashSet<>();
  private int variableCount;

  private Linker() {}

  public static Program link(List<Program> programs) {
    if (programs.isEmpty()) {
      throw new IllegalArgumentException("there are no modules to link");
    }
    return programs.size() == 1 ? programs.get(0) : new Linker().join(programs);
  }

  private Program join(List<Program> programs) {
    for (Program program : programs) {
      program
          .linkage()
          .forEach(
              (name, linkage) -> {
                if (linkage != Linkage.INTERNAL) {
                  takenNames.add(name);
                }
              });
    }
    programs.forEach(program -> new Input(program).declareAll());
    Map<String, Function> functions = new LinkedHashMap<>();
    Map<String, Variable> variables = new LinkedHashMap<>();
    Map<String, Linkage> linkage = new LinkedHashMap<>();
    chosen.forEach(
        (name, declaration) -> {
          linkage.put(name, declaration.linkage());
          if (declaration.function() != null) {
            functions.put(name, declaration.input().rewrite(declaration.function()));
          } else {
            variables.put(name, linkedVariable(declaration));
          }
        });
    return new Program(
        programs.stream().map(Program::file).collect(Collectors.joining("+")),
        programs.get(0).version(),
        programs.get(0).target(),
        List.copyOf(variables.values()),
        Collections.unmodifiableMap(functions),
        Collections.unmodifiableMap(linkage));
  }

  private static Variable linkedVariable(Declaration declaration) {
    return declaration.input().copy(Objects.requireNonNull(declaration.variable()));
  }

  private void declare(String name, Declaration later) {
    Declaration earlier = chosen.putIfAbsent(name, later);
    if (earlier == null) {
      return;
    }
    if (earlier.strength() == Linkage.VISIBLE && later.strength() == Linkage.VISIBLE) {
      throw later.error(
          "'%s' is also defined at %s; make one static or extern".formatted(name, earlier.place()));
    }
    if (!agree(earlier, later)) {
      throw later.error(
          "'%s' is declared differently at %s; make the two agree"
              .formatted(name, earlier.place()));
    }
    if (later.strength().compareTo(earlier.strength()) > 0) {
      chosen.put(name, later);
    }
  }

  private static boolean agree(Declaration a, Declaration b) {
    if (a.function() != null && b.function() != null) {
      return sizes(a.function().parameters()).equals(sizes(b.function().parameters()))
          && sizes(a.function().results()).equals(sizes(b.function().results()));
    }
    if (a.variable() != null && b.variable() != null) {
      long first = a.variable().bytes();
      long second = b.variable().bytes();
      return a.variable().space() == b.variable().space()
          && (first == second || first == 0 || second == 0);
    }
    return false;
  }

  private static List<Long> sizes(List<Operand> parameters) {
    return parameters.stream()
        .map(p -> p instanceof Operand.Symbol symbol ? symbol.variable().bytes() : 0L)
        .toList();
  }

  /** One input, and what its names and variables become. */
  private final class Input {
    private final Program program;
    private final Map<String, String> internalNames = new HashMap<>();
    private final Set<Integer> moduleLevelIds = new HashSet<>();
    private final Map<Integer, Variable> copies = new HashMap<>();

    Input(Program program) {
      this.program = program;
    }

    void declareAll() {
      for (Variable variable : program.variables()) {
        moduleLevelIds.add(variable.id());
        add(variable.name(), null, variable);
      }
      program.functions().forEach((name, function) -> add(name, function, null));
    }

    private void add(String name, @Nullable Function function, @Nullable Variable variable) {
      Linkage linkage = program.linkage().getOrDefault(name, Linkage.INTERNAL);
      if (linkage == Linkage.INTERNAL) {
        String unique = name;
        for (int copy = 2; !takenNames.add(unique); copy++) {
          unique = name + "." + copy;
        }
        internalNames.put(name, unique);
      }
      declare(linkedName(name), new Declaration(this, linkage, function, variable));
    }

    private String linkedName(String name) {
      return internalNames.getOrDefault(name, name);
    }

    Function rewrite(Function function) {
      return new Rewriter(this::resolve, this::linkedName).rewrite(function);
    }

    private Variable resolve(Variable variable) {
      return moduleLevelIds.contains(variable.id())
          ? linkedVariable(Objects.requireNonNull(chosen.get(linkedName(variable.name()))))
          : copy(variable);
    }

    /** Returns one of this module's variables with its name and id in the linked program. */
    Variable copy(Variable variable) {
      Initializer value = variable.initializer();
      return copies.computeIfAbsent(
          variable.id(),
          id ->
              new Variable(
                  variableCount++,
                  moduleLevelIds.contains(id) ? linkedName(variable.name()) : variable.name(),
                  variable.space(),
                  variable.type(),
                  variable.bytes(),
                  variable.alignment(),
                  variable.array(),
                  variable.external(),
                  value == null ? null : relink(value),
                  variable.ptxLine()));
    }

    private Initializer relink(Initializer value) {
      return new Initializer(
          value.bytes(),
          value.relocations().stream()
              .map(
                  r ->
                      new Relocation(
                          r.offset(),
                          r.bytes(),
                          linkedName(r.symbol()),
                          r.addend(),
                          r.generic(),
                          r.shift()))
              .toList());
    }
  }
}
