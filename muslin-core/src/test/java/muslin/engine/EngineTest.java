package muslin.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Starts just before the clock wraps, so that every test crosses the wrap. */
class EngineTest {
    private final Engine engine = new Engine(Long.MAX_VALUE - 15);
    private final long startPs = engine.nowPs();
    private final List<String> log = new ArrayList<>();
    private final Timer timer = new Timer(engine, () -> note("timer"));

    private final class Named extends Event {
        final String name;

        Named(String name) {
            this.name = name;
        }

        @Override
        protected void fire() {
            note(name);
        }
    }

    private void note(String name) {
        log.add(name + "@" + (engine.nowPs() - startPs));
    }

    @Test
    void eventsFireByTimeAndThenInTheOrderOfScheduling() {
        record Due(Named event, long afterPs) {}
        var random = new SplittableRandom(1);
        List<Named> events =
                IntStream.range(0, 500).mapToObj(i -> new Named("e" + i)).toList();
        var expected = new ArrayList<Due>();
        for (int i = 0; i < 3000; i++) {
            var due = new Due(events.get(random.nextInt(events.size())), random.nextLong(50) * Engine.MICROSECOND);
            expected.removeIf(earlier -> earlier.event.equals(due.event));
            if (random.nextInt(4) == 0) {
                engine.cancel(due.event);
            } else {
                engine.schedule(due.event, startPs + due.afterPs);
                expected.add(due);
            }
        }
        engine.advance(Engine.SECOND);
        expected.sort(Comparator.comparingLong(Due::afterPs));
        assertEquals(
                expected.stream().map(due -> due.event.name + "@" + due.afterPs).toList(), log);
    }

    @Test
    void eventScheduledFromAfarKeepsItsPlaceInATie() {
        engine.schedule(new Named("far"), startPs + Engine.SECOND);
        engine.advance(Engine.SECOND - 1);
        engine.schedule(new Named("near"), startPs + Engine.SECOND);
        engine.advance(1);
        assertEquals(List.of("far@" + Engine.SECOND, "near@" + Engine.SECOND), log);
    }

    @Test
    void scheduleByOnlyBringsAnEventForward() {
        var event = new Named("a");
        engine.scheduleBy(event, startPs + 20);
        engine.scheduleBy(event, startPs + 10);
        engine.scheduleBy(event, startPs + 30);
        assertEquals(10, engine.untilNextEventPs());
        engine.advance(100);
        assertEquals(List.of("a@10"), log);
        assertEquals(Engine.NEVER, engine.untilNextEventPs());
    }

    @Test
    void budgetStopsTheClockAtTheLastEventFired() {
        engine.schedule(new Named("a"), startPs + 10);
        engine.schedule(new Named("b"), startPs + 20);
        assertFalse(engine.runUntil(startPs + 50, 1));
        assertEquals(startPs + 10, engine.nowPs());
        assertTrue(engine.runUntil(startPs + 50, 5));
        assertTrue(engine.runUntil(startPs, 5));
        assertEquals(startPs + 50, engine.nowPs());
    }

    @Test
    void pastIsRefused() {
        assertThrows(IllegalStateException.class, () -> engine.schedule(new Named("a"), startPs - 1));
    }

    @ParameterizedTest
    @CsvSource({"2,timer@7", "20,timer@25"})
    void restartedTimerFiresOnceAtItsNewDeadline(long delayPs, String firing) {
        timer.start(10);
        engine.advance(5);
        timer.start(delayPs);
        engine.advance(100);
        assertEquals(List.of(firing), log);
        assertFalse(timer.isRunning());
    }

    @Test
    void stoppedTimerIsSilentAndACancelledOneLeavesTheQueue() {
        timer.start(10);
        timer.stop();
        engine.advance(20);
        timer.start(10);
        timer.cancel();
        assertEquals(Engine.NEVER, engine.untilNextEventPs());
        assertEquals(List.of(), log);
    }

    /** So many events make the engine use all its queues. The clock wraps on the way. */
    @Test
    void crowdOfEventsFiresInTheOrderOfTimeAndThenOfScheduling() {
        record Due(long afterPs, int sequence) {}
        long startPs = Long.MAX_VALUE - 9 * Engine.MICROSECOND;
        var crowded = new Engine(startPs);
        var random = new SplittableRandom(1);
        var expected =
                new TreeMap<Due, Event>(Comparator.comparingLong(Due::afterPs).thenComparingInt(Due::sequence));
        var dues = new HashMap<Event, Due>();
        var events = new ArrayList<Event>();
        for (int i = 0; i < 500; i++) {
            events.add(new Event() {
                @Override
                protected void fire() {
                    assertEquals(
                            Map.entry(new Due(crowded.nowPs() - startPs, dues.remove(this).sequence), this),
                            expected.pollFirstEntry());
                }
            });
        }
        for (int sequence = 0; sequence < 200_000; sequence++) {
            Event event = events.get(random.nextInt(events.size()));
            Optional.ofNullable(dues.remove(event)).ifPresent(expected::remove);
            if (random.nextInt(10) == 0) {
                crowded.cancel(event);
            } else {
                long atPs = crowded.nowPs() + random.nextLong(1L << random.nextInt(27));
                crowded.schedule(event, atPs);
                dues.put(event, new Due(atPs - startPs, sequence));
                expected.put(dues.get(event), event);
            }
            if (random.nextInt(20) == 0) {
                crowded.runUntil(crowded.nowPs() + Engine.SECOND, Math.min(expected.size(), random.nextInt(25)));
            }
        }
        crowded.advance(Engine.SECOND);
        assertEquals(Map.of(), expected);
    }
}
