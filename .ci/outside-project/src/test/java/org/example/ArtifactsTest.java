package org.example;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArtifactsTest {
  @ParameterizedTest
  @ValueSource(strings = {"ptx", "core", "memory", "cache", "analytic", "runtime", "plugins.cuda"})
  void twoDependenciesBringEveryModuleUnderItsStableName(String module) {
    Path[] jars =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .filter(entry -> entry.getFileName().toString().startsWith("sim-"))
            .toArray(Path[]::new);

    assertTrue(ModuleFinder.of(jars).find("io.github.warpsim." + module).isPresent());
  }
}
