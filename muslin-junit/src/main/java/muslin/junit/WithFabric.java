package muslin.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a new fabric, as a {@link muslin.api.Muslin} parameter of the test and of its {@code BeforeEach} and
 * {@code AfterEach} methods. The fabric is closed afterwards. If the test fails, its stack trace ends with the seed and
 * with what went wrong in the fabric.
 *
 * <p>The annotation on a method replaces that on its class, and that on a nested class the outer one's.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(FabricExtension.class)
@SuppressWarnings("exports") // Only JUnit needs the extension, and the package is open to it.
public @interface WithFabric {
    /** A generated topology, such as {@code fat-tree:radix=4,levels=3}. */
    String topology() default "star:4";

    /** A file of {@code ibnetdiscover}'s or ibsim's, relative to the working directory. It replaces the topology. */
    String topologyFile() default "";

    /** {@code infiniband}, {@code omni-path} or {@code roce}. */
    String kind() default "infiniband";

    /** For every link, such as {@code 100G}. Empty leaves each the speed that the topology gives it. */
    String linkSpeed() default "";

    /** Whether the fabric follows the wall clock, as native programs need. Otherwise it runs in virtual time. */
    boolean live() default false;

    /** Whether congestion control is on. */
    boolean congestionControl() default false;

    /** What random choices follow, unless the property {@code muslin.seed} is a number or {@code random}. */
    long seed() default 1;
}
