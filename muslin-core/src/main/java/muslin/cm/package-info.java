/**
 * Connection management and the SA's client, over one port's QP1. Whatever awaits an answer is repeated in model time,
 * and any message may be lost or arrive twice. Nothing here touches a QP: its owner asks for the attributes to set.
 */
@NullMarked
package muslin.cm;

import org.jspecify.annotations.NullMarked;
