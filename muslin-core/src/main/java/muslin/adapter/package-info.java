/** A host channel adapter: joins the transport to the fabric's ports. */
@NullMarked
package muslin.adapter;

import org.jspecify.annotations.NullMarked;
