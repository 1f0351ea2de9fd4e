/**
 * What sysfs, uverbs, umad and rdma_cm mean: bytes in, bytes and an errno out. Whatever a program wrote is copied
 * before it is checked. Real descriptors and memory come from a {@link muslin.kernel.Machine}.
 */
@NullMarked
package muslin.kernel;

import org.jspecify.annotations.NullMarked;
