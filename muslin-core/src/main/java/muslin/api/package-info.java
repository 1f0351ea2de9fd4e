/**
 * Muslin's public API: a fabric in the calling process, and verbs on its hosts. Start at {@link muslin.api.Muslin}.
 *
 * <p>A name or a value that is wrong in itself gives an {@link java.lang.IllegalArgumentException}, and the use of
 * something closed an {@link java.lang.IllegalStateException}. What an adapter refuses gives a {@link
 * muslin.api.MuslinException}. Closing twice does no harm.
 */
@NullMarked
package muslin.api;

import org.jspecify.annotations.NullMarked;
