package muslin.wire.ib;

import java.util.List;
import muslin.bits.Field;
import muslin.bits.Layout;

/** The PortSamplesControl and PortSamplesResult attributes. */
public final class PortSamples {
    public static final int CONTROL_ID = 0x0010;
    public static final Layout CONTROL = new Layout("PortSamplesControl", 80);
    public static final Field OPCODE = CONTROL.field("OpCode", 0, 8);
    public static final Field PORT_SELECT = CONTROL.field("PortSelect", 8, 8);
    public static final Field COUNTER_WIDTH = CONTROL.field("CounterWidth", 29, 3);
    public static final Field STATUS = CONTROL.field("SampleStatus", 94, 2);
    public static final Field START = CONTROL.field("SampleStart", 224, 32);
    public static final Field INTERVAL = CONTROL.field("SampleInterval", 256, 32);
    public static final Field TAG = CONTROL.field("Tag", 288, 16);

    /** Of the 15 that there is room for. */
    public static final int COUNTERS = 5;

    public static final List<Field> MASKS = CONTROL.fields("CounterMask", 34, 3, COUNTERS);
    public static final List<Field> SELECTS = CONTROL.fields("CounterSelect", 304, 16, COUNTERS);

    public static final int RESULT_ID = 0x0011;
    public static final Layout RESULT = new Layout("PortSamplesResult", 64);
    public static final Field RESULT_TAG = RESULT.field("Tag", 0, 16);
    public static final Field RESULT_STATUS = RESULT.field("SampleStatus", 30, 2);
    public static final List<Field> RESULTS = RESULT.fields("Counter", 32, 32, COUNTERS);

    public static final int EVERY_OPCODE = 0xFF;
    public static final int WIDTH_32_BITS = 4;

    private PortSamples() {}
}
