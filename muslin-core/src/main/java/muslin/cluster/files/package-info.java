/**
 * Topology files. A reader puts what a file says into a {@link muslin.cluster.files.Draft}, which checks it as a whole.
 * A contradiction is an {@link IllegalArgumentException} with the file and the line; a value that can be replaced is a
 * warning.
 */
@NullMarked
package muslin.cluster.files;

import org.jspecify.annotations.NullMarked;
