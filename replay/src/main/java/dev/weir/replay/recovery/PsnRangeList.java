package dev.weir.replay.recovery;

import java.util.function.Consumer;

/** Disjoint PSN ranges in ascending order. */
final class PsnRangeList {
    private static final int PSN_COLUMN = 0;
    private static final int COUNT_AND_OPCODE_COLUMN = 1;
    private static final int SIZES_COLUMN = 2;
    private static final int TIME_COLUMN = 3;
    private static final int DURATION_COLUMN = 4;
    private static final int PAYLOAD_BITS = 16;
    private static final int MAX_PAYLOAD_BYTES = (1 << PAYLOAD_BITS) - 1;

    /** Shared and never modified: most directions have an empty list, and there may be a million directions. */
    private static final PsnRange EMPTY_RANGE = new PsnRange();

    private PackedLongTable table = PackedLongTable.EMPTY;

    /** The last range, which may still be extended; {@link #EMPTY_RANGE} while the list is empty. */
    private PsnRange lastRange = EMPTY_RANGE;

    private long packetCount;
    private long psnShift;
    private boolean expectsResponses;

    /** Returns the union of both lists. Invalidates both arguments. */
    static PsnRangeList mergeLists(PsnRangeList left, PsnRangeList right) {
        if (left.isEmpty() || right.isEmpty()) return left.isEmpty() ? right : left;
        if (right.getFirstPsn(0) >= left.getEndPsn()) {
            for (int i = 0; i < right.getRangeCount(); i++)
                left.appendRange(right.getRange(i).shiftPsns(-left.psnShift));
            return left;
        }
        PsnRangeList merged = new PsnRangeList();
        visitInOrder(left, right, merged::appendRange);
        return merged;
    }

    /** Visits the ranges of both lists in PSN order; on equal first PSNs, {@code left} comes first. */
    static void visitInOrder(PsnRangeList left, PsnRangeList right, Consumer<PsnRange> visitor) {
        int rightIndex = 0;
        for (int i = 0, leftCount = left.getRangeCount(); i < leftCount; i++) {
            PsnRange range = left.getRange(i);
            while (rightIndex < right.getRangeCount() && right.getFirstPsn(rightIndex) < range.firstPsn)
                visitor.accept(right.getRange(rightIndex++));
            visitor.accept(range);
        }
        while (rightIndex < right.getRangeCount()) visitor.accept(right.getRange(rightIndex++));
    }

    /**
     * Appends a copy of {@code range}, which must not start before the last range. Invalid after {@link #shiftPsns}.
     */
    void appendRange(PsnRange range) {
        long previousPacketCount = lastRange.packetCount;
        if (previousPacketCount > 0 && lastRange.tryMerge(range)) {
            packetCount += lastRange.packetCount - previousPacketCount;
            return;
        }
        if (previousPacketCount == 0) {
            lastRange = new PsnRange();
        } else {
            if (table.getRowCount() == 0) table = new PackedLongTable(5);
            table.appendCell(lastRange.firstPsn)
                    .appendCell(lastRange.packetCount << 9 | (lastRange.endsMessage ? 1 << 8 : 0) | lastRange.opcode)
                    .appendCell(lastRange.declaredBytes << PAYLOAD_BITS
                            | Math.min(lastRange.lastPayloadBytes, MAX_PAYLOAD_BYTES))
                    .appendCell(lastRange.firstNs)
                    .appendCell(lastRange.lastNs - lastRange.firstNs);
        }
        lastRange.copyFrom(range);
        expectsResponses |= range.expectsResponse();
        packetCount += range.packetCount;
    }

    PsnRange getRange(int index) {
        PsnRange range = new PsnRange();
        if (index == table.getRowCount()) range.copyFrom(lastRange);
        else {
            long countAndOpcode = table.getCell(index, COUNT_AND_OPCODE_COLUMN);
            long sizes = table.getCell(index, SIZES_COLUMN);
            range.firstPsn = table.getCell(index, PSN_COLUMN);
            range.opcode = (int) countAndOpcode & 0xff;
            range.endsMessage = (countAndOpcode & 1 << 8) != 0;
            range.packetCount = countAndOpcode >>> 9;
            range.declaredBytes = sizes >> PAYLOAD_BITS;
            range.lastPayloadBytes = (int) sizes & MAX_PAYLOAD_BYTES;
            range.firstNs = table.getCell(index, TIME_COLUMN);
            range.lastNs = range.firstNs + table.getCell(index, DURATION_COLUMN);
        }
        return range.shiftPsns(psnShift);
    }

    long getFirstPsn(int index) {
        return psnShift + (index == table.getRowCount() ? lastRange.firstPsn : table.getCell(index, PSN_COLUMN));
    }

    /** Returns the index of the last range that starts at or before {@code psn}, or -1. */
    int findFloorIndex(long psn) {
        return !isEmpty() && psn - psnShift >= lastRange.firstPsn
                ? table.getRowCount()
                : table.findFloorRow(PSN_COLUMN, psn - psnShift);
    }

    boolean containsPsn(long psn) {
        int index = findFloorIndex(psn);
        return index >= 0
                && psn
                        < getFirstPsn(index)
                                + (index == table.getRowCount()
                                        ? lastRange.packetCount
                                        : table.getCell(index, COUNT_AND_OPCODE_COLUMN) >>> 9);
    }

    void shiftPsns(long psnDelta) {
        psnShift += psnDelta;
    }

    /** Returns a copy with the timestamps converted by {@code clock}. */
    PsnRangeList withClock(ClockCorrection clock) {
        PsnRangeList copy = new PsnRangeList();
        for (int i = 0; i < getRangeCount(); i++) {
            PsnRange range = getRange(i);
            range.firstNs = clock.correctTimeNs(range.firstNs);
            range.lastNs = clock.correctTimeNs(range.lastNs);
            copy.appendRange(range);
        }
        return copy;
    }

    long getEndPsn() {
        return lastRange.getEndPsn() + psnShift;
    }

    long getPacketCount() {
        return packetCount;
    }

    int getRangeCount() {
        return isEmpty() ? 0 : table.getRowCount() + 1;
    }

    /** Returns whether any range is a request for a response, such as a READ. */
    boolean expectsResponses() {
        return expectsResponses;
    }

    boolean isEmpty() {
        return packetCount == 0;
    }
}
