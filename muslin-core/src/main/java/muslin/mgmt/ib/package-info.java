/** InfiniBand's management agents. */
@NullMarked
package muslin.mgmt.ib;

import org.jspecify.annotations.NullMarked;
