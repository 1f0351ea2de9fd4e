package muslin.live;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import muslin.abi.ShimProtocol;
import muslin.kernel.KernelException;
import muslin.kernel.Quota;
import muslin.transport.Window;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a process should keep its registered pages, since most of the cost of a copy between processes is
 * looking them up. Shared with the fabric they need no look-up, and as huge pages they need few.
 *
 * <p>Pages are shared, and taken back, only while no other region has them, so no copy can meet a move.
 */
final class PageMoves {
    private static final long PAGE_BYTES = 4096;
    private static final long HUGE_PAGE_BYTES = 2 << 20;

    private static final long LARGE_BYTES = 256 << 10;

    /** Bounds the time that a registration takes, and the memory that it brings in. */
    private static final long MAX_COLLAPSED_BYTES = 256 << 20;

    // For the life of the process, so that one which registers for each message does not go on paying for moves.
    private static final long MAX_SHARED_BYTES = 128 << 20;
    private static final int MAX_WATCHED_REGIONS = 256;

    /** A program that grows the mapping with mremap must find zeros, and not the file's end. */
    private static final long FILE_BYTES = 16L << 30;

    private static final class Span {
        final long start;
        final long end;

        Span(long start, long end) {
            this.start = start;
            this.end = end < start ? Long.MAX_VALUE : end;
        }

        Span inner(long alignment) {
            long first = (start + alignment - 1) & -alignment;
            return new Span(first, Math.max(first, end & -alignment));
        }

        long bytes() {
            return end - start;
        }

        boolean overlaps(Span other) {
            return start < other.end && other.start < end;
        }
    }

    private static final class Share {
        final Span span;
        final SharedMemory file;
        int regions = 1;

        /** Whether the program has just these pages at the span. */
        boolean inPlace;

        Share(Span span, SharedMemory file) {
            this.span = span;
            this.file = file;
        }
    }

    private final RegisteredMemory memory;
    private final MemoryMap map;
    private final Mailbox mailbox;
    private final int socket;
    private final Quota descriptors;
    private final int pid;
    private final List<Share> shares = new ArrayList<>();

    /** All live regions, for as long as more may be shared. */
    private final List<Span> regions = new ArrayList<>();

    private int regionsLeft = MAX_WATCHED_REGIONS;
    private long bytesLeft = MAX_SHARED_BYTES;
    private @Nullable Share toShare;
    private @Nullable Share beingShared;
    private @Nullable Span toCollapse;

    PageMoves(RegisteredMemory memory, MemoryMap map, Mailbox mailbox, int socket, Quota descriptors, int pid) {
        this.descriptors = descriptors;
        this.pid = pid;
        this.memory = memory;
        this.map = map;
        this.mailbox = mailbox;
        this.socket = socket;
    }

    /** Notes a new region. Returns what notes its end, which must come after its last copy. */
    Runnable add(long address, long length, boolean onDemand) {
        var region = new Span(address, address + length);
        var used = new ArrayList<Share>(0);
        for (Share share : shares) {
            if (share.span.overlaps(region)) {
                share.regions++;
                used.add(share);
                if (share.inPlace && (onDemand || !isStillMapped(share))) {
                    setInPlace(share, false);
                }
            }
        }
        if (!onDemand && used.isEmpty()) {
            toShare = prepare(region.inner(PAGE_BYTES));
            if (toShare == null) {
                toCollapse = region;
            } else {
                shares.add(toShare);
                used.add(toShare);
            }
        }
        if (regionsLeft > 0) {
            regionsLeft--;
            regions.add(region);
        }
        return () -> {
            regions.remove(region);
            used.forEach(share -> share.regions--);
        };
    }

    private @Nullable Share prepare(Span pages) {
        boolean wanted = pages.bytes() > 0
                && pages.bytes() <= bytesLeft
                && regionsLeft > 0
                && regions.stream().noneMatch(pages::overlaps)
                && map.covers(pages.start, pages.bytes(), PageMoves::isPlain)
                && !map.anyMatch(PageMoves::mayHoldPages);
        try {
            return wanted
                    ? new Share(
                            pages,
                            descriptors.take(
                                    pid, 1, () -> SharedMemory.create(nameFor(pages), FILE_BYTES, pages.bytes(), 0)))
                    : null;
        } catch (KernelException noRoom) {
            return null;
        }
    }

    private void discard(Share share) {
        share.file.close();
        descriptors.giveBack(pid, 1);
    }

    private static String nameFor(Span pages) {
        return ShimProtocol.SHARED_PAGES_NAME + "-" + Long.toHexString(pages.start);
    }

    private static boolean isPlain(MemoryMap.Mapping mapping) {
        return mapping.rights().equals("rw-p")
                && (mapping.name().isEmpty() || mapping.name().equals("[heap]"));
    }

    /** A device, or asynchronous I/O, would go on using the old pages. */
    private static boolean mayHoldPages(MemoryMap.Mapping mapping) {
        String name = mapping.name();
        return name.startsWith("anon_inode:")
                || name.startsWith("/[aio]")
                || (name.startsWith("/dev/") && !name.startsWith("/dev/shm/") && !name.startsWith("/dev/zero"));
    }

    /** A free may have unmapped the pages, and the address been given out again. */
    private boolean isStillMapped(Share share) {
        String name = "/memfd:" + nameFor(share.span) + " ";
        return map.covers(
                share.span.start,
                share.span.bytes(),
                mapping -> mapping.name().startsWith(name)
                        && mapping.rights().endsWith("s")
                        && mapping.start() - mapping.offset() == share.span.start);
    }

    /** From now on copies follow whatever the program maps there. */
    void unmapped(long address, long length) {
        var gone = new Span(address, address + length);
        shares.stream().filter(share -> share.span.overlaps(gone)).forEach(share -> setInPlace(share, false));
    }

    private void setInPlace(Share changed, boolean inPlace) {
        changed.inPlace = inPlace;
        memory.setWindows(shares.stream()
                .filter(share -> share.inPlace)
                .map(share -> new Window(share.span.start, share.file.memory())));
    }

    /** Adds to the answer that the process is about to get. */
    void orderNext() {
        if (toShare != null) {
            beingShared = toShare;
            toShare = null;
            bytesLeft -= beingShared.span.bytes();
            if (!order(ShimProtocol.PAGES_SHARE, beingShared)) {
                moved(false);
            }
        } else if (toCollapse != null) {
            Span pages = withNeighbours(toCollapse).inner(HUGE_PAGE_BYTES);
            toCollapse = null;
            if (pages.bytes() > 0) {
                mailbox.orderPages(
                        ShimProtocol.PAGES_COLLAPSE, pages.start, Math.min(pages.bytes(), MAX_COLLAPSED_BYTES));
            }
        } else {
            takeBackUnused();
        }
    }

    /** A large region's ends are worth a huge page too, where the program has plain memory for the rest of it. */
    private Span withNeighbours(Span region) {
        if (region.bytes() < LARGE_BYTES) {
            return region;
        }
        long first = region.start & -HUGE_PAGE_BYTES;
        long last = (region.end - 1) & -HUGE_PAGE_BYTES;
        return new Span(
                map.covers(first, HUGE_PAGE_BYTES, PageMoves::isPlain) ? first : region.start,
                map.covers(last, HUGE_PAGE_BYTES, PageMoves::isPlain) ? last + HUGE_PAGE_BYTES : region.end);
    }

    private void takeBackUnused() {
        for (int i = 0; i < shares.size(); i++) {
            if (shares.get(i).regions == 0) {
                Share unused = shares.remove(i--);
                setInPlace(unused, false);
                boolean ordered = !map.anyMatch(PageMoves::mayHoldPages) && order(ShimProtocol.PAGES_TAKE_BACK, unused);
                discard(unused);
                if (ordered) {
                    return;
                }
            }
        }
    }

    private boolean order(int move, Share share) {
        boolean sent = UnixSocket.send(socket, 0, share.file.fd());
        if (sent) {
            mailbox.orderPages(move, share.span.start, share.span.bytes());
        }
        return sent;
    }

    /** The process has acted on the last order, or has declined to. */
    void moved(boolean done) {
        if (beingShared != null && done) {
            setInPlace(beingShared, true);
        } else if (beingShared != null && shares.remove(beingShared)) {
            // It has a second thread, most likely, and will keep it.
            regionsLeft = 0;
            toCollapse = beingShared.span;
            discard(beingShared);
        }
        beingShared = null;
    }

    /** No copy may be under way. */
    void close() {
        memory.setWindows(Stream.empty());
        shares.forEach(this::discard);
        shares.clear();
    }
}
