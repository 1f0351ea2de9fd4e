package muslin.transport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.HashSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyTableTest {
    private final KeyTable<Integer> table = new KeyTable<>("things", 100, 255);

    @Test
    void keysAreDistinctUpToTheLimit() throws VerbsException {
        var keys = new HashSet<Integer>();
        for (int i = 0; i < 100; i++) {
            keys.add(table.add(key -> key));
        }
        assertEquals(100, keys.size());
        keys.forEach(key -> assertEquals(key, table.get(key)));
        assertEquals(
                VerbsException.Reason.EXHAUSTED,
                assertThrows(VerbsException.class, () -> table.add(key -> key)).reason());
    }

    @Test
    void staleKeyFindsNothingWhileItsSlotIsReused() throws VerbsException {
        int stale = table.add(key -> key);
        table.remove(stale);
        for (int i = 0; i < 255; i++) {
            int fresh = table.add(key -> key);
            assertNull(table.get(stale));
            assertEquals(fresh, table.get(fresh));
            table.remove(fresh);
        }
        assertEquals(0, table.size());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 255, 256, 512, -1, Integer.MIN_VALUE, Integer.MAX_VALUE})
    void inventedKeyFindsNothing(int invented) throws VerbsException {
        table.add(key -> key);
        assertNull(table.get(invented));
    }
}
