/** What users type and read: times, and names that they may have misspelt. */
@NullMarked
package muslin.text;

import org.jspecify.annotations.NullMarked;
