package muslin.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import muslin.wire.Mad;
import org.junit.jupiter.api.Test;

/** What waits for a program that reads late or never. */
class UnreadRecordsTest {
    private final List<Integer> read = new ArrayList<>();
    private final Machine.Chute signal = stub(Machine.Chute.class, (_, _, _) -> null);
    private final Machine machine = stub(Machine.class, (_, _, _) -> signal);
    private final Caller caller = stub(
            Caller.class,
            (_, method, arguments) -> !method.getName().equals("copyOut")
                    || read.add(ByteBuffer.wrap((byte[]) arguments[1]).getInt()));

    private static <T> T stub(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static byte[] record(int number, int bytes) {
        return ByteBuffer.allocate(bytes).putInt(number).array();
    }

    @Test
    void withdrawnEventsAreNeverRead() throws KernelException {
        var file = new EventFile(machine);
        var random = new SplittableRandom(1);
        List<EventFile.Source> sources =
                Stream.generate(EventFile.Source::new).limit(20).toList();
        var waiting = new ArrayList<Integer>();
        for (int round = 0; round < 5000; round++) {
            int source = random.nextInt(sources.size());
            int choice = random.nextInt(10);
            if (choice < 6) {
                waiting.add(round * sources.size() + source);
                file.post(record(waiting.getLast(), 4), sources.get(source));
            } else if (choice < 8) {
                waiting.removeIf(number -> number % sources.size() == source);
                file.withdraw(sources.get(source), caller);
            } else if (waiting.isEmpty()) {
                assertThrows(KernelException.class, () -> file.read(caller, 0, 4));
            } else {
                file.read(caller, 0, 4);
                assertEquals(waiting.removeFirst(), read.getLast());
            }
        }
    }

    @Test
    void eventsBeyondTheLimitAreLostUntilThereIsRoom() throws KernelException {
        var file = new EventFile(machine);
        var last = new EventFile.Source();
        List<EventFile.Source> sources = Stream.generate(EventFile.Source::new)
                .limit(EventFile.MAX_WAITING)
                .toList();
        sources.forEach(source -> file.post(record(0, 4), source));
        file.post(record(1, 4), last);
        assertEquals(0, last.waiting);
        sources.reversed().forEach(source -> file.withdraw(source, caller));
        file.post(record(2, 4), last);
        file.read(caller, 0, 4);
        assertEquals(List.of(2), read);
    }

    @Test
    void longMadsAreBoundedByTheirBytes() throws KernelException {
        var inbox = new UmadInbox(signal, () -> UmadHeader.BYTES, Mad.BYTES);
        byte[] message = record(0, 1 << 20);
        for (int round = 0; round < 2; round++) {
            for (int posted = 0; posted < 300; posted++) {
                inbox.post(message);
            }
            for (long bytes = 0; bytes < UmadInbox.MAX_WAITING_BYTES; ) {
                bytes += inbox.read(caller, 0, message.length);
            }
            assertThrows(KernelException.class, () -> inbox.read(caller, 0, message.length));
        }
    }
}
