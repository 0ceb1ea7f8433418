package dev.weir.replay.causal;

import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.Workload;
import dev.weir.spi.workload.WorkloadBuilder;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The inferred dependencies and times of every message, under each {@link Reading}. A message depends only on messages
 * that started before it, so there is no cycle. By default a message is posted at its captured time.
 */
final class DependencyGraph {
    /** What a message waits for under one reading. */
    enum Mode {
        /** Nothing. Its time is how long before its first packet it is posted. */
        CLOCK,
        /** Its dependencies. Its time is the think time after them. */
        DEPENDENCIES,
        /** Only those of its dependencies that are on a send of its own host. */
        SEND_ORDER
    }

    private static final Mode[] MODES = Mode.values();
    private static final Reading[] READINGS = Reading.values();
    private static final int READING_COUNT = READINGS.length;

    private static final long SEND_BIT = 2;
    private static final long INCIDENTAL_BIT = 1;

    private final Workload captured;
    /** The message of each rank, and the reverse. */
    private final int[] messagesByRank;

    private final int[] ranks;
    /** The messages with an incidental dependency. */
    private final BitSet undecidedOrders = new BitSet();

    /** The mode and the time of each message under each reading, with those of one message adjacent. */
    private final byte[] modes;

    private final DurationArray times;

    /** Each edge packs the ranks of the message and of its predecessor, {@link #SEND_BIT} and {@link #INCIDENTAL_BIT}. */
    private final LongArrayList edges = new LongArrayList();

    /** The messages whose think time may be spent on transfers that the capture does not show. */
    final BitSet unseenTransfers = new BitSet();

    DependencyGraph(MessageTimeline timeline) {
        captured = timeline.workload;
        ranks = timeline.ranks;
        messagesByRank = timeline.messagesByRank;
        modes = new byte[READING_COUNT * captured.size()];
        times = new DurationArray(modes.length);
    }

    /** Makes a message wait for the delivery or completion of {@code predecessor}, which has a lower rank. */
    void addDependency(int message, int predecessor) {
        addEdge(message, predecessor, 0);
    }

    /** Adds a dependency that the capture allows but does not show, which the reactive reading omits. */
    void addIncidentalDependency(int message, int predecessor) {
        addEdge(message, predecessor, INCIDENTAL_BIT);
        undecidedOrders.set(message);
    }

    void addSendDependency(int message, int predecessor) {
        addEdge(message, predecessor, SEND_BIT);
    }

    private void addEdge(int message, int predecessor, long bits) {
        edges.add((long) ranks[message] << 32 | (long) ranks[predecessor] << 2 | bits);
    }

    @SuppressWarnings("EnumOrdinal") // Never stored outside this process.
    void setSchedule(Reading reading, int message, Mode mode, long timeNs) {
        modes[getIndex(reading, message)] = (byte) mode.ordinal();
        times.set(getIndex(reading, message), Math.max(0, timeNs));
    }

    /** Copies the think time under each reading in which both messages wait for their dependencies. */
    void copyThinkTimes(int from, int to) {
        for (Reading reading : READINGS) {
            if (getMode(reading, from) == Mode.DEPENDENCIES && getMode(reading, to) == Mode.DEPENDENCIES)
                times.set(getIndex(reading, to), getTimeNs(reading, from));
        }
    }

    Mode getMode(Reading reading, int message) {
        return MODES[modes[getIndex(reading, message)]];
    }

    long getTimeNs(Reading reading, int message) {
        return times.get(getIndex(reading, message));
    }

    boolean isUndecided(int message) {
        return unseenTransfers.get(message)
                || undecidedOrders.get(message)
                || getMode(Reading.REACTIVE, message) != getMode(Reading.CLOCK_BOUND, message)
                || getTimeNs(Reading.REACTIVE, message) != getTimeNs(Reading.CLOCK_BOUND, message);
    }

    /** Call once, after the last dependency is added. */
    void sortEdges() {
        Arrays.sort(edges.elements(), 0, edges.size());
    }

    /** Returns the duration of a reading on an infinitely fast network: the time that it ascribes to the application. */
    long computeApplicationNs(Reading reading, double unseenScale) {

        long[] postsNs = new long[captured.size()];
        long endNs = 0;
        for (int rank = 0, index = 0; rank < postsNs.length; rank++) {
            int message = messagesByRank[rank];
            long readyNs = 0;
            for (; index < edges.size() && edges.getLong(index) >>> 32 == rank; index++) {
                long edge = edges.getLong(index);
                if (isActive(reading, edge)) readyNs = Math.max(readyNs, postsNs[getPredecessor(edge)]);
            }
            postsNs[rank] = getMode(reading, message) == Mode.CLOCK
                    ? getClockNs(reading, message, unseenScale)
                    : readyNs + getThinkNs(reading, message, unseenScale);
            endNs = Math.max(endNs, postsNs[rank]);
        }
        return endNs;
    }

    /** {@code unseenScale} multiplies the think times that may be transfers outside the capture. */
    Workload buildWorkload(Reading reading, double unseenScale) {

        WorkloadBuilder builder = new WorkloadBuilder(captured);
        for (int index = 0; index < edges.size(); index++) {
            long edge = edges.getLong(index);
            if (!isActive(reading, edge)
                    || (index > 0 && (edge | INCIDENTAL_BIT) == (edges.getLong(index - 1) | INCIDENTAL_BIT))) continue;
            if ((edge & SEND_BIT) != 0) builder.afterSent((int) (edge >>> 32), getPredecessor(edge));
            else builder.after((int) (edge >>> 32), getPredecessor(edge));
        }
        for (int rank = 0; rank < captured.size(); rank++) {
            int message = messagesByRank[rank];
            if (getMode(reading, message) == Mode.CLOCK)
                builder.start(rank, getClockNs(reading, message, unseenScale) * Unit.PS_PER_NS);
            else builder.delay(rank, getThinkNs(reading, message, unseenScale) * Unit.PS_PER_NS);
        }
        return builder.build();
    }

    private boolean isActive(Reading reading, long edge) {
        if (reading == Reading.REACTIVE && (edge & INCIDENTAL_BIT) != 0) return false;
        Mode mode = getMode(reading, messagesByRank[(int) (edge >>> 32)]);
        return mode == Mode.DEPENDENCIES || (mode == Mode.SEND_ORDER && (edge & SEND_BIT) != 0);
    }

    private static int getPredecessor(long edge) {
        return (int) edge >>> 2;
    }

    private long getThinkNs(Reading reading, int message, double unseenScale) {
        return scaleIfUnseen(message, getTimeNs(reading, message), unseenScale);
    }

    private long getClockNs(Reading reading, int message, double unseenScale) {
        return scaleIfUnseen(
                message,
                Math.max(0, captured.startPs(ranks[message]) / Unit.PS_PER_NS - getTimeNs(reading, message)),
                unseenScale);
    }

    private long scaleIfUnseen(int message, long timeNs, double unseenScale) {
        return unseenTransfers.get(message)
                ? Math.min(WorkloadBuilder.MAX_TIME_PS / Unit.PS_PER_NS, Math.round(timeNs * unseenScale))
                : timeNs;
    }

    @SuppressWarnings("EnumOrdinal") // Never stored outside this process.
    private static int getIndex(Reading reading, int message) {
        return READING_COUNT * message + reading.ordinal();
    }
}
