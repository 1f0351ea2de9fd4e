/** Omni-Path's management agents. A host's follow Linux's hfi1 driver, and a switch's what the fabric manager expects. */
@NullMarked
package muslin.mgmt.opa;

import org.jspecify.annotations.NullMarked;
