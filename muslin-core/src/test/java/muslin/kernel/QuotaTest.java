package muslin.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.util.List;
import muslin.abi.Errno;
import org.junit.jupiter.api.Test;

class QuotaTest {
    private final Quota quota = new Quota("things", Errno.ENOMEM, 100, 164);

    private int hoard(int pid) {
        for (int taken = 0; ; taken++) {
            try {
                quota.take(pid, 1);
            } catch (KernelException refusal) {
                assertEquals(Errno.ENOMEM, refusal.errno());
                return taken;
            }
        }
    }

    @Test
    void eachHoarderLeavesHalfOfTheRest() {
        assertEquals(List.of(100, 32, 16, 8), List.of(hoard(1), hoard(2), hoard(3), hoard(4)));
    }

    @Test
    void whatIsGivenBackIsThereForAll() {
        quota.giveBack(1, hoard(1));
        assertEquals(100, hoard(2));
        assertEquals(32, hoard(1));
    }

    @Test
    void aFailureCostsNothing() {
        assertThrows(
                IOException.class,
                () -> quota.take(1, 50, () -> {
                    throw new IOException();
                }));
        assertEquals(100, hoard(1));
    }
}
