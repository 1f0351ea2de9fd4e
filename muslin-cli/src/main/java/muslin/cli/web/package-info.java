/** The web page and {@code /metrics}. A fabric that serves neither loads none of this. */
@NullMarked
package muslin.cli.web;

import org.jspecify.annotations.NullMarked;
