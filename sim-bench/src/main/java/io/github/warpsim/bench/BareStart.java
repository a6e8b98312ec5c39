package io.github.warpsim.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.inject.Guice;
import java.io.IOException;
import java.io.UncheckedIOException;
import picocli.CommandLine;

/** Starts Guice, Jackson and picocli and does nothing else: the floor under warpsim's start-up. */
@CommandLine.Command(name = "bare", mixinStandardHelpOptions = true)
public final class BareStart implements Runnable {
  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(Guice.createInjector().getInstance(BareStart.class)).execute(arguments));
  }

  @Override
  public void run() {
    try {
      System.out.println(new ObjectMapper().readTree("{\"started\": true}"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
