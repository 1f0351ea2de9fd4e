package muslin.mad;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import muslin.engine.Engine;
import muslin.engine.Timer;
import muslin.wire.Mad;
import muslin.wire.MadPort;
import muslin.wire.Route;
import muslin.wire.ib.Rmpp;
import muslin.wire.ib.Sa;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A client and a server on a wire that keeps a record, and loses what it is told to. */
class MessengerTest {
    private static final int ROOM = Mad.BYTES - Sa.AT;

    private final class End implements MadPort {
        final Messenger messenger = new Messenger(engine, this, true, this::receive);
        final List<byte[]> received = new ArrayList<>();
        int timeouts;

        private void receive(Mad message) {
            received.add(message.bytes());
        }

        void send(Mad message, long timeoutPs, int retries) {
            messenger.send(message, timeoutPs, retries, () -> timeouts++);
        }

        @Override
        public void send(Mad mad) {
            String name = nameOf(mad);
            boolean lost = loses.test(name);
            wire.add(lost ? "(" + name + ")" : name);
            End other = equals(client) ? server : client;
            if (!lost) {
                new Timer(engine, () -> other.messenger.take(mad)).start(delayPs.getAsLong());
            }
        }

        @Override
        public void listen(Listener listener) {
            throw new UnsupportedOperationException();
        }
    }

    private final Engine engine = new Engine();
    private final List<String> wire = new ArrayList<>();
    private final End client = new End();
    private final End server = new End();
    private Predicate<String> loses = _ -> false;
    private LongSupplier delayPs = () -> Engine.MICROSECOND;

    private static String nameOf(Mad mad) {
        return !Rmpp.isActive(mad)
                ? "MAD"
                : switch (mad.get(Rmpp.TYPE)) {
                    case Rmpp.DATA -> "D" + mad.get(Rmpp.SEGMENT);
                    case Rmpp.ACK -> "A" + mad.get(Rmpp.SEGMENT) + "/" + mad.get(Rmpp.LENGTH_OR_WINDOW);
                    default -> "ABORT" + mad.get(Rmpp.STATUS);
                };
    }

    private static Mad plain() {
        return Mad.general(Mad.request(Sa.CLASS, Sa.VERSION, Sa.GET_TABLE, 0x11, 7), Route.local(1, 1, 0), 0);
    }

    private static Mad message(int dataBytes, boolean response) {
        byte[] bytes = new byte[Sa.AT + dataBytes];
        new Random(dataBytes).nextBytes(bytes);
        System.arraycopy(plain().bytes(), 0, bytes, 0, Sa.AT);
        Rmpp.ACTIVE.set(bytes, 0, true);
        Mad.RESPONSE.set(bytes, 0, response);
        return plain().with(bytes);
    }

    private static Mad control(int type, int status, int segment, int window) {
        Mad mad = message(ROOM, true);
        Rmpp.VERSION.set(mad.bytes(), 0, 1);
        Rmpp.TYPE.set(mad.bytes(), 0, type);
        Rmpp.STATUS.set(mad.bytes(), 0, status);
        Rmpp.SEGMENT.set(mad.bytes(), 0, segment);
        Rmpp.LENGTH_OR_WINDOW.set(mad.bytes(), 0, window);
        return mad;
    }

    private void loseOnce(String... names) {
        loses = new ArrayList<>(List.of(names))::remove;
    }

    private void expectWire(long afterPs, String expected) {
        engine.advance(afterPs);
        assertEquals(expected, String.join(" ", wire));
        wire.clear();
    }

    private static void assertGot(Mad sent, End end) {
        assertEquals(1, end.received.size());
        byte[] got = end.received.getFirst();
        assertArrayEquals(
                Arrays.copyOfRange(sent.bytes(), Sa.AT, sent.bytes().length),
                Arrays.copyOfRange(got, Sa.AT, got.length));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, ROOM - 1, ROOM, ROOM + 1, 65 * ROOM, 65 * ROOM + 1, 100_000})
    void aMessageArrivesWithItsOwnLength(int dataBytes) {
        server.send(message(dataBytes, false), 0, 0);
        engine.advance(Engine.MILLISECOND);
        assertGot(message(dataBytes, false), client);
        assertEquals(0, server.messenger.bytesUnderWay());
        assertEquals(
                Math.ceilDiv(Math.max(1, dataBytes), ROOM) * (Mad.BYTES - Rmpp.HEADER.bytes())
                        - Math.floorMod(-dataBytes, ROOM)
                        - (dataBytes == 0 ? ROOM : 0),
                Rmpp.LENGTH_OR_WINDOW.get(client.received.getFirst(), 0));
    }

    @Test
    void theWindowOpensAfterTheFirstSegmentAndAgainWhenItIsFull() {
        server.send(message(67 * ROOM, false), 0, 0);
        String window = IntStream.rangeClosed(2, 65).mapToObj(n -> "D" + n).collect(Collectors.joining(" "));
        expectWire(Engine.MILLISECOND, "D1 A1/65 " + window + " A65/129 D66 D67 A67/129");
    }

    @Test
    void aLostSegmentIsSentAgainWithAllSinceTheLastAck() {
        loseOnce("D3");
        server.send(message(4 * ROOM, false), 0, 1);
        expectWire(2 * Engine.SECOND, "D1 A1/65 D2 (D3) D4");
        expectWire(Engine.MILLISECOND, "D2 D3 D4 A4/65 A4/65");
        assertGot(message(4 * ROOM, false), client);
    }

    @Test
    void aLostLastAckIsRepeatedAndTheMessageIsNot() {
        loseOnce("A2/65");
        server.send(message(2 * ROOM, false), 0, 1);
        expectWire(3 * Engine.SECOND, "D1 A1/65 D2 (A2/65) D2 A2/65");
        assertGot(message(2 * ROOM, false), client);
        assertEquals(0, server.timeouts);
    }

    @Test
    void bothEndsGiveUpOnATransferThatStops() {
        loses = "D2"::equals;
        server.send(message(2 * ROOM, false), 0, 2);
        expectWire(39 * Engine.SECOND, "D1 A1/65 (D2) (D2) (D2)");
        assertEquals(1, server.timeouts);
        expectWire(2 * Engine.SECOND, "ABORT118");
        assertEquals(List.of(), client.received);
    }

    @Test
    void aLongRequestCanHaveALongAnswer() {
        client.send(message(2 * ROOM, false), Engine.SECOND, 0);
        expectWire(Engine.MILLISECOND, "D1 A1/65 D2 A2/65 A0/1");
        server.send(message(ROOM + 1, true), 0, 0);
        expectWire(5 * Engine.SECOND, "D1 A1/65 D2 A2/65");
        assertGot(message(ROOM + 1, true), client);
        assertEquals(0, client.timeouts);
    }

    @Test
    void aRequestIsRepeatedAndThenTimesOutAndALateAnswerIsDropped() {
        client.send(plain(), Engine.SECOND, 2);
        expectWire(3 * Engine.SECOND - 1, "MAD MAD MAD");
        assertEquals(0, client.timeouts);
        engine.advance(1);
        assertEquals(1, client.timeouts);
        assertFalse(client.messenger.take(plain().answered(Mad.OK)));
    }

    @ParameterizedTest
    @CsvSource({
        "2,0,1,0,ABORT122",
        "2,0,2,9,ABORT123",
        "2,5,1,9,ABORT124",
        "9,0,1,9,ABORT121",
        "3,1,0,0,''",
        "4,127,0,0,''"
    })
    void aWrongAckOrAStopEndsTheSend(int type, int status, int segment, int window, String reply) {
        loses = "D1"::equals;
        server.send(message(3 * ROOM, false), 0, 3);
        expectWire(0, "(D1)");
        server.messenger.take(control(type, status, segment, window));
        expectWire(20 * Engine.SECOND, reply);
        assertEquals(0, server.messenger.bytesUnderWay());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void aMessageSurvivesLossAndReordering(int seed) {
        var random = new Random(seed);
        loses = _ -> random.nextInt(20) == 0;
        delayPs = () -> random.nextLong(Engine.MILLISECOND);
        server.send(message(200 * ROOM, false), 0, 7);
        engine.advance(39 * Engine.SECOND);
        assertGot(message(200 * ROOM, false), client);
    }
}
