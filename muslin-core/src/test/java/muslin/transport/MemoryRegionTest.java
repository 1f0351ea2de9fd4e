package muslin.transport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryRegionTest {
    private final Station station = new Script(QpType.RC).station;

    @ParameterizedTest
    @CsvSource({
        "1000,100,true",
        "1099,1,true",
        "999,1,false",
        "1100,1,false",
        "1000,101,false",
        "1001,100,false",
        "-1,1002,false",
        "1050,-1,false",
        "9223372036854775807,1,false",
        "1050,9223372036854775807,false"
    })
    void rangeMustLieInside(long start, long bytes, boolean inside) {
        assertEquals(inside, station.register(1000, 100, Access.ALL).allows(station.domain, start, bytes, Access.ALL));
    }

    @Test
    void regionServesOnlyItsOwnDomain() {
        assertFalse(station.region.allows(new ProtectionDomain(), 0, 1, Access.LOCAL_READ));
    }

    @ParameterizedTest
    @ValueSource(ints = {Access.REMOTE_WRITE, Access.REMOTE_ATOMIC, 1 << 10})
    void impossibleRightsAreRefused(int rights) {
        assertThrows(
                VerbsException.class,
                () -> station.transport.keys().register(station.domain, station.memory, 0, 0, 8, rights));
        assertEquals(1, station.transport.keys().size());
    }

    @Test
    void domainAndCqAreBusyUntilTheirUsersAreGone() throws VerbsException {
        assertThrows(VerbsException.class, () -> station.completions.requireUnused("CQ"));
        station.transport.destroy(station.qp);
        station.completions.requireUnused("CQ");
        assertThrows(VerbsException.class, () -> station.domain.requireUnused("PD"));
        station.transport.keys().deregister(station.region);
        station.domain.requireUnused("PD");
    }
}
