/** Management at each end port. No attribute is stored: a Get is rendered from the model. */
@NullMarked
package muslin.mgmt;

import org.jspecify.annotations.NullMarked;
