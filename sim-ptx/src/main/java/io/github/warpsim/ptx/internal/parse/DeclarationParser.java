package io.github.warpsim.ptx.internal.parse;

import io.github.warpsim.ptx.Operand;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Type;
import io.github.warpsim.ptx.Variable;
import io.github.warpsim.ptx.internal.Spelling;
import io.github.warpsim.ptx.internal.parse.Token.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Parses declarations of registers, variables and parameters. */
final class DeclarationParser {
  /** The directives that declare a variable. */
  static final Map<String, StateSpace> SPACES =
      Map.of(
          "global", StateSpace.GLOBAL,
          "shared", StateSpace.SHARED,
          "local", StateSpace.LOCAL,
          "const", StateSpace.CONST,
          "param", StateSpace.PARAM);

  private static final long LARGEST_VARIABLE = 1L << 40;
  private static final List<String> VECTORS = List.of("v2", "v4", "v8");
  private static final List<String> OPAQUE_TYPES = List.of("texref", "samplerref", "surfref");

  /** What stands between a state space and a name. An alignment of 0 is the natural one. */
  private record Element(Type type, int vectorLength, int alignment) {}

  private final Tokens tokens;
  private final Symbols symbols;
  private final ExpressionParser expressions;

  DeclarationParser(Tokens tokens, Symbols symbols) {
    this.tokens = tokens;
    this.symbols = symbols;
    expressions = new ExpressionParser(tokens);
  }

  boolean atVariable() {
    return tokens.at(Kind.DOTTED) && SPACES.containsKey(tokens.peek().text());
  }

  /** Parses what follows {@code .reg}, to the semicolon. */
  void registers(Scope scope) {
    Element element = element();
    do {
      int line = tokens.line();
      String name = tokens.expect(Kind.NAME, "a register's name");
      boolean fresh;
      if (tokens.accept("<")) {
        int count = tokens.count("a number of registers");
        tokens.expect(">");
        fresh = scope.declareRegisters(name, element.type(), element.vectorLength(), count);
      } else {
        fresh = scope.declareRegister(name, element.type(), element.vectorLength());
      }
      if (!fresh) {
        throw symbols.declaredTwice(name, line);
      }
    } while (tokens.accept(","));
    tokens.expect(";");
  }

  /** Parses module-level variables, from the state space to the semicolon. */
  List<Variable> moduleVariables(boolean external) {
    return variables(external, name -> name);
  }

  /** Parses a body's variables. Returns those that live and die with its block or thread. */
  List<Variable> bodyVariables(Scope scope, boolean external) {
    boolean lasting = tokens.atDotted("global") || tokens.atDotted("const");
    List<String> names = new ArrayList<>();
    List<Variable> variables =
        variables(
            external,
            name -> {
              names.add(name);
              return lasting ? name + "." + symbols.newVariableId() : name;
            });
    for (int i = 0; i < names.size(); i++) {
      declare(scope, names.get(i), variables.get(i));
    }
    if (lasting) {
      variables.forEach(symbols::addPrivate);
      return List.of();
    }
    return variables;
  }

  /** Parses a list of parameters in parentheses, if there is one. */
  List<Operand> parameters(Scope scope) {
    List<Operand> parameters = new ArrayList<>();
    if (tokens.accept("(") && !tokens.accept(")")) {
      do {
        parameters.add(parameter(scope));
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    return List.copyOf(parameters);
  }

  /** Skips {@code .attribute(.managed)} and its like, which only the host's runtime acts on. */
  void skipAttribute() {
    if (!tokens.acceptDotted("attribute")) {
      return;
    }
    tokens.expect("(");
    for (int open = 1; open > 0; tokens.take()) {
      if (tokens.at(Kind.END) || tokens.at(";")) {
        throw tokens.expected("')'");
      }
      open += tokens.at("(") ? 1 : tokens.at(")") ? -1 : 0;
    }
  }

  private Operand parameter(Scope scope) {
    int line = tokens.line();
    boolean register = tokens.acceptDotted("reg");
    if (!register && !tokens.acceptDotted("param")) {
      throw tokens.expected("'.param' or '.reg'");
    }
    Element element = element();
    String name = tokens.expect(Kind.NAME, "a parameter's name");
    if (!register) {
      return declare(scope, name, variable(name, StateSpace.PARAM, element, false, line));
    }
    if (element.vectorLength() > 1) {
      throw tokens.error(line, "a vector in '.reg' is not supported as a parameter; use '.param'");
    }
    if (!name.equals("_") && !scope.declareRegister(name, element.type(), 1)) {
      throw symbols.declaredTwice(name, line);
    }
    return Objects.requireNonNullElse(scope.find(name), new Operand.Sink());
  }

  private Operand declare(Scope scope, String name, Variable variable) {
    Operand symbol = new Operand.Symbol(variable, 0);
    // A prototype names every parameter "_".
    if (!name.equals("_") && !scope.declare(name, symbol)) {
      throw symbols.declaredTwice(name, variable.ptxLine());
    }
    return symbol;
  }

  private List<Variable> variables(boolean external, UnaryOperator<String> naming) {
    StateSpace space = Objects.requireNonNull(SPACES.get(tokens.take().text()));
    Element element = element();
    List<Variable> variables = new ArrayList<>();
    do {
      int line = tokens.line();
      String name = naming.apply(tokens.expect(Kind.NAME, "a variable's name"));
      variables.add(variable(name, space, element, external, line));
    } while (tokens.accept(","));
    tokens.expect(";");
    return variables;
  }

  private Variable variable(
      String name, StateSpace space, Element element, boolean external, int line) {
    Type type = element.type();
    List<Long> extents = extents();
    boolean array = !extents.isEmpty();
    if (element.vectorLength() > 1) {
      extents.add((long) element.vectorLength());
    }
    long[] sizes = sizes(extents, type);
    long bytes = sizes[0];
    Variable.Initializer initializer = null;
    if (tokens.accept("=")) {
      if (external || (space != StateSpace.GLOBAL && space != StateSpace.CONST)) {
        throw tokens.error(
            line, "'" + name + "' cannot have a value: only .global and .const definitions can");
      }
      InitializerParser parser = new InitializerParser(tokens, type, sizes);
      initializer = parser.parse();
      bytes = parser.variableBytes();
    }
    int natural = type.bytes() * element.vectorLength();
    int alignment = element.alignment() == 0 ? natural : element.alignment();
    return new Variable(
        symbols.newVariableId(),
        name,
        space,
        type,
        bytes,
        alignment,
        array,
        external,
        initializer,
        line);
  }

  private List<Long> extents() {
    List<Long> extents = new ArrayList<>();
    while (tokens.accept("[")) {
      long extent = tokens.at("]") && extents.isEmpty() ? 0 : expressions.integer();
      if (extent < 0 || (extent == 0 && !extents.isEmpty())) {
        throw tokens.error("an array cannot have " + extent + " elements");
      }
      extents.add(extent);
      tokens.expect("]");
    }
    return extents;
  }

  /** Returns the bytes of the whole, of a row, and so on down to one element. */
  private long[] sizes(List<Long> extents, Type type) {
    long[] sizes = new long[extents.size() + 1];
    sizes[extents.size()] = type.bytes();
    for (int i = extents.size() - 1; i >= 0; i--) {
      if (extents.get(i) > LARGEST_VARIABLE / sizes[i + 1]) {
        throw tokens.error("this array is larger than 1 TiB; check its size");
      }
      sizes[i] = extents.get(i) * sizes[i + 1];
    }
    return sizes;
  }

  private Element element() {
    Type type = null;
    int vectorLength = 1;
    int alignment = 0;
    while (tokens.at(Kind.DOTTED)) {
      if (tokens.atDotted("attribute")) {
        skipAttribute();
      } else if (tokens.acceptDotted("align")) {
        alignment = alignment();
      } else if (tokens.acceptDotted("ptr")) {
        skipPointee();
      } else if (VECTORS.contains(tokens.peek().text())) {
        vectorLength = Integer.parseInt(tokens.take().text().substring(1));
      } else if (type == null) {
        type = type();
      } else {
        break;
      }
    }
    if (type == null) {
      throw tokens.expected("a type such as '.u32'");
    }
    return new Element(type, vectorLength, alignment);
  }

  /** The space and alignment after {@code .ptr} describe what is pointed to, not the parameter. */
  private void skipPointee() {
    if (atVariable()) {
      tokens.take();
    }
    if (tokens.acceptDotted("align")) {
      alignment();
    }
  }

  private int alignment() {
    int line = tokens.line();
    int alignment = tokens.count("an alignment");
    if (Integer.bitCount(alignment) != 1) {
      throw tokens.error(line, "the alignment " + alignment + " is not a power of two");
    }
    return alignment;
  }

  private Type type() {
    Token token = tokens.take();
    Type type = OPAQUE_TYPES.contains(token.text()) ? Type.U64 : Type.named(token.text());
    if (type == null) {
      Stream<String> types = Arrays.stream(Type.values()).map(Type::ptxName);
      Stream<String> known =
          Stream.concat(types, Stream.of("align", "ptr")).map(name -> "." + name);
      throw tokens.error(
          token.line(),
          token.described() + " is not a type" + Spelling.hint("." + token.text(), known));
    }
    return type;
  }
}
