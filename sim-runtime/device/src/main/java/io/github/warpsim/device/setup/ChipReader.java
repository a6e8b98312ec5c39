package io.github.warpsim.device.setup;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.spi.Architecture;
import io.github.warpsim.core.spi.ArchitectureFactory;
import io.github.warpsim.core.spi.Default;
import io.github.warpsim.core.spi.DerivedChip;
import io.github.warpsim.device.setup.ChipSpec.Setting;
import io.github.warpsim.device.setup.ChipSpec.Validation;
import io.github.warpsim.files.io.TextFiles;
import io.github.warpsim.files.json.JsonFile;
import io.github.warpsim.files.json.JsonValue;
import io.github.warpsim.files.text.Names;
import io.github.warpsim.files.text.Units;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads an architecture file and those that it extends. A plugin's file may bring new parameters; a
 * user's file may only change those of its base, so a misspelt key cannot pass unnoticed.
 */
final class ChipReader {
  private static final int VERSION = 1;
  private static final int LONGEST_CHAIN = 32;

  private final PluginRegistry plugins;
  private final Set<String> builtOn = new HashSet<>();
  private int files;

  ChipReader(PluginRegistry plugins) {
    this.plugins = plugins;
  }

  ChipSpec read(String nameOrFile) {
    if (isFile(nameOrFile)) {
      return ofUser(Path.of(nameOrFile));
    }
    return ofPlugin(nameOrFile).orElseThrow(() -> new WarpsimException(unknown(nameOrFile)));
  }

  private Optional<ChipSpec> ofPlugin(String given) {
    String name = given.strip().toLowerCase(Locale.ROOT);
    builtOn.add(name);
    return plugins
        .factory(name)
        .map(this::built)
        .or(() -> plugins.derivedChip(name).map(this::derived));
  }

  private ChipSpec built(ArchitectureFactory factory) {
    JsonValue json = resource(factory.file());
    return withDefaults(
        identity(json, factory.name()),
        settings(json, factory.file()),
        parameters -> factory.create(parameters, plugins.parts()));
  }

  private ChipSpec derived(DerivedChip chip) {
    JsonValue json = resource(chip.file());
    ChipSpec base = named(json.get("extends"));
    return withDefaults(
        identity(json, chip.name()),
        overlay(base.settings(), json),
        parameters -> chip.change().apply(base.builder().apply(parameters), parameters));
  }

  /** A file need not know of the parts that were written after it, or by others. */
  private ChipSpec withDefaults(
      ChipSpec.Identity identity,
      Map<String, Setting> settings,
      Function<Parameters, Architecture> builder) {
    for (Default unstated : plugins.defaults(ChipSpec.parameters(identity.name(), settings))) {
      settings.putIfAbsent(unstated.key(), new Setting(unstated.value(), unstated.source()));
    }
    return new ChipSpec(plugins, builder, identity, settings, Map.of());
  }

  private Map<String, Setting> settings(JsonValue json, URL url) {
    Optional<JsonValue> base = json.find("extends");
    if (base.isPresent() && isFile(base.get().asText())) {
      URL sibling = sibling(url, base.get());
      return overlay(settings(resource(sibling), sibling), json);
    }
    return overlay(base.map(name -> named(name).settings()).orElse(Map.of()), json);
  }

  /** Returns a base's settings with those of a plugin's file on top. */
  private static Map<String, Setting> overlay(Map<String, Setting> base, JsonValue json) {
    Map<String, Setting> settings = new LinkedHashMap<>(base);
    json.find("parameters").ifPresent(group -> new Flattener(settings, null).group("", group, ""));
    return settings;
  }

  private ChipSpec ofUser(Path file) {
    JsonValue json = checked(JsonFile.read(file));
    JsonValue extended = json.get("extends");
    ChipSpec base =
        isFile(extended.asText())
            ? ofUser(file.resolveSibling(extended.asText()))
            : named(extended);
    Map<String, Setting> settings = new LinkedHashMap<>(base.settings());
    String fileName = String.valueOf(file.getFileName());
    json.find("parameters")
        .ifPresent(
            group -> new Flattener(settings, base.settings().keySet()).group("", group, fileName));
    String name =
        json.find("name").map(JsonValue::asText).orElse(fileName.replaceFirst("(?i)\\.json$", ""));
    return new ChipSpec(plugins, base.builder(), identity(json, name), settings, Map.of());
  }

  private ChipSpec named(JsonValue name) {
    return ofPlugin(name.asText()).orElseThrow(() -> name.error(unknown(name.asText())));
  }

  private String unknown(String name) {
    return Names.unknown("architecture", name, plugins.architectures());
  }

  private ChipSpec.Identity identity(JsonValue json, String name) {
    return new ChipSpec.Identity(
        name,
        json.find("description").map(JsonValue::asText).orElse(""),
        json.find("validation").map(v -> v.asChoice(Validation.class)).orElse(Validation.DOCUMENTS),
        Set.copyOf(builtOn));
  }

  private JsonValue resource(URL url) {
    String name = url.getPath().substring(url.getPath().lastIndexOf('/') + 1);
    try (InputStream in = url.openStream()) {
      return checked(JsonFile.parse(TextFiles.decode(in.readAllBytes()), name));
    } catch (IOException e) {
      throw new WarpsimException("cannot read the architecture file " + url + ": " + e, e);
    }
  }

  private JsonValue checked(JsonValue json) {
    if (++files > LONGEST_CHAIN) {
      throw json.error("\"extends\" goes round in a circle");
    }
    return json.requireVersion(VERSION)
        .object("$schema", "version", "name", "description", "validation", "extends", "parameters");
  }

  private static URL sibling(URL url, JsonValue name) {
    try {
      return new URL(url, name.asText());
    } catch (MalformedURLException e) {
      throw name.error("cannot find " + name + " beside this file");
    }
  }

  private static boolean isFile(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".json") || name.contains("/");
  }

  /** Turns nested groups into dotted keys. A group's {@code source} is its members' default. */
  private static final class Flattener {
    private final Map<String, Setting> settings;
    private final @Nullable Set<String> allowed;
    private final Set<String> seen = new HashSet<>();

    Flattener(Map<String, Setting> settings, @Nullable Set<String> allowed) {
      this.settings = settings;
      this.allowed = allowed;
    }

    void group(String prefix, JsonValue group, String outerSource) {
      String source = group.find("source").map(JsonValue::asText).orElse(outerSource);
      for (Map.Entry<String, JsonValue> member : group.members().entrySet()) {
        if (!member.getKey().equals("source")) {
          member(prefix + member.getKey(), member.getValue(), source);
        }
      }
    }

    private void member(String key, JsonValue json, String source) {
      if (!json.isObject()) {
        put(key, json, source);
      } else if (json.members().containsKey("value")) {
        json.object("value", "source");
        put(key, json.get("value"), json.find("source").map(JsonValue::asText).orElse(source));
      } else {
        group(key + ".", json, source);
      }
    }

    private void put(String given, JsonValue value, String source) {
      Optional<FormerParameter> former = FormerParameter.find(given, settings.keySet());
      String key = former.map(FormerParameter::successor).orElse(given);
      if (allowed != null && !allowed.contains(key)) {
        throw value.error(Names.unknown("parameter", key, allowed));
      }
      if (!seen.add(key)) {
        throw value.error(key + " is given twice; keep one of them");
      }
      String text =
          value.isList()
              ? value.elements().stream().map(Flattener::scalar).collect(Collectors.joining(","))
              : former.map(old -> old.converted(scalar(value))).orElseGet(() -> scalar(value));
      Setting usual = settings.put(key, new Setting(text, source));
      Optional<String> problem =
          Units.problemWithStored(key, text, usual == null ? "" : usual.value());
      if (allowed != null && problem.isPresent()) {
        throw value.error(problem.get());
      }
    }

    private static String scalar(JsonValue value) {
      if (value.isNull() || value.isList() || value.isObject()) {
        throw value.error(
            "a parameter is a number, text, true, false or a list of them, not " + value);
      }
      return value.toString();
    }
  }
}
