/**
 * Ports, links and switches. A port pulls a packet when its wire is free and sends it when its lane has credits, so
 * data is never lost for want of a buffer: congestion backs up instead.
 */
@NullMarked
package muslin.fabric;

import org.jspecify.annotations.NullMarked;
