/** The structures and numbers of Linux's RDMA interface and of the shim, with no behaviour. All are in host order. */
@NullMarked
package muslin.abi;

import org.jspecify.annotations.NullMarked;
