/** Reads the options and the YAML files that describe a fabric. It starts no fabric. */
@NullMarked
package muslin.cli.config;

import org.jspecify.annotations.NullMarked;
