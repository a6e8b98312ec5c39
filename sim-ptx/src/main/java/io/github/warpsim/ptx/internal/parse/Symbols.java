package io.github.warpsim.ptx.internal.parse;

import io.github.warpsim.ptx.Function;
import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.Program.Linkage;
import io.github.warpsim.ptx.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a module declares at its top level. A definition replaces earlier declarations. */
final class Symbols {
  private final Tokens tokens;
  private final Scope scope = Scope.module();
  private final Map<String, Variable> variables = new LinkedHashMap<>();
  private final Map<String, Function> signatures = new HashMap<>();
  private final Map<String, Linkage> linkage = new LinkedHashMap<>();
  private final List<Variable> forwardDeclarations = new ArrayList<>();
  private int variableCount;

  Symbols(Tokens tokens) {
    this.tokens = tokens;
  }

  Scope scope() {
    return scope;
  }

  int newVariableId() {
    return variableCount++;
  }

  List<Variable> variables() {
    return List.copyOf(variables.values());
  }

  Map<String, Linkage> linkage() {
    return linkage;
  }

  /** Returns the {@code .extern} declarations that a later definition replaced. */
  List<Variable> forwardDeclarations() {
    return forwardDeclarations;
  }

  Map<String, Function> signatures() {
    return signatures;
  }

  void add(Variable variable, Linkage declared) {
    Variable earlier = variables.get(variable.name());
    if (earlier != null && variable.external()) {
      return;
    }
    if (signatures.containsKey(variable.name()) || (earlier != null && !earlier.external())) {
      throw declaredTwice(variable.name(), variable.ptxLine());
    }
    if (earlier != null) {
      forwardDeclarations.add(earlier);
    }
    variables.put(variable.name(), variable);
    linkage.put(variable.name(), declared);
    scope.redeclare(variable.name(), new Operand.Symbol(variable, 0));
  }

  /** Adds a global or constant variable of a function, under a name that PTX cannot spell. */
  void addPrivate(Variable variable) {
    variables.put(variable.name(), variable);
    linkage.put(variable.name(), Linkage.INTERNAL);
  }

  void add(Function signature, Linkage declared) {
    if (variables.containsKey(signature.name())) {
      throw declaredTwice(signature.name(), signature.ptxLine());
    }
    Function earlier = signatures.put(signature.name(), signature);
    if (earlier != null
        && (earlier.parameters().size() != signature.parameters().size()
            || earlier.results().size() != signature.results().size())) {
      throw tokens.error(
          signature.ptxLine(),
          "'%s' has other parameters on line %d; make the two agree"
              .formatted(signature.name(), earlier.ptxLine()));
    }
    linkage.merge(signature.name(), declared, (old, now) -> now == Linkage.EXTERN ? old : now);
    scope.redeclare(signature.name(), new Operand.FunctionName(signature.name()));
  }

  RuntimeException declaredTwice(String name, int line) {
    return tokens.error(line, "'" + name + "' is declared twice in one scope; rename one");
  }
}
