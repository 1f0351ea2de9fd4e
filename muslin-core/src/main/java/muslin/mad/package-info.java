/** Management transactions over any MAD port: time-outs, retries, and messages of many MADs (RMPP). */
@NullMarked
package muslin.mad;

import org.jspecify.annotations.NullMarked;
