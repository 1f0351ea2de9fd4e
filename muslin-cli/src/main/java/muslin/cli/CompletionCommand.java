package muslin.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code muslin completion}. */
@Command(
        description = "Print a script that completes commands and options in bash and zsh.",
        footer = "%nLoad it with: source <(muslin completion)")
final class CompletionCommand implements Runnable {
    @Override
    public void run() {
        System.out.print(AutoComplete.bash("muslin", Main.commandLine(new String[0], null)));
    }
}
