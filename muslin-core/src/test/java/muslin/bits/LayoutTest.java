package muslin.bits;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class LayoutTest {
    @Test
    void everyFieldSetsExactlyItsOwnBits() {
        for (int bit = 0; bit < 64; bit++) {
            for (int width = 1; bit % 32 + width <= 32; width++) {
                var field = new Field("f", bit, width);
                var bytes = ByteBuffer.allocate(11);
                long own = -1L << (64 - width) >>> bit;
                field.set(bytes.array(), 3, -1);
                assertEquals(own, bytes.getLong(3));
                assertEquals((1L << width) - 1, field.read(bytes.array(), 3));
                field.set(bytes.putLong(3, -1).array(), 3, 0);
                assertEquals(~own, bytes.getLong(3));
            }
        }
    }

    @Test
    void fieldsCannotOverlapCrossAWordOrOverhang() {
        var layout = new Layout("L", 8);
        layout.field("a", 4, 8);
        assertThrows(IllegalArgumentException.class, () -> layout.field("b", 11, 1));
        assertThrows(IllegalArgumentException.class, () -> layout.field("b", 30, 4));
        assertThrows(IllegalArgumentException.class, () -> layout.longField("b", 32));
    }

    @Test
    void layoutPrintsItsFields() {
        var layout = new Layout("L", 12);
        layout.field("a", 4, 8);
        layout.longField("b", 32);
        assertEquals(
                "L{a=0x23 b=0x100000000000002}",
                layout.print(new byte[] {0x12, 0x34, 0, 0, 1, 0, 0, 0, 0, 0, 0, 2}, 0));
    }
}
