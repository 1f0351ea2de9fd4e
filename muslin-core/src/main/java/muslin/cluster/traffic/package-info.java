/** Built-in traffic: flows of RDMA writes on RC queue pairs, live or in virtual time. */
@NullMarked
package muslin.cluster.traffic;

import org.jspecify.annotations.NullMarked;
