package io.github.warpsim.cli.command;

import io.github.warpsim.cli.Console;
import io.github.warpsim.cli.Main;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code warpsim completion}: the script that lets a shell complete commands and options. */
@Command(
    name = "completion",
    description = "Print a completion script for bash and zsh: source <(warpsim completion)")
public final class CompletionCommand implements Runnable {
  private final Console console;

  /** Creates the command. */
  public CompletionCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    console.out().print(AutoComplete.bash("warpsim", Main.commandLine(console)));
  }
}
