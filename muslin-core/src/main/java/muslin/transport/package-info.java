/**
 * Queue pairs, completion queues and memory regions, and the RC, UC and UD protocols between them. Output is pulled by
 * the port; input is pushed in batches. Bad input earns a counter, a NAK, a completion status or a
 * {@link muslin.transport.VerbsException}.
 *
 * <p>Payload bytes move in batches through {@link muslin.transport.Dma}. A completion goes through the same queue,
 * so that no program sees one before the bytes that it speaks of.
 */
@NullMarked
package muslin.transport;

import org.jspecify.annotations.NullMarked;
