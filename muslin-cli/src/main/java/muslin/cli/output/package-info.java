/** The forms in which results go out: tables, JSON, CSV and the terminal's screen. It uses no other part of the command line. */
@NullMarked
package muslin.cli.output;

import org.jspecify.annotations.NullMarked;
