package io.github.warpsim.cli.internal.command;

import io.github.warpsim.cli.internal.Commands;
import io.github.warpsim.cli.internal.Console;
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
    console.out().print(AutoComplete.bash("warpsim", Commands.commandLine(console)));
  }
}
