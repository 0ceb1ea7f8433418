package dev.weir.emulator.link;

/** A FIFO queue of {@link Descriptor}s, stored by value in a ring buffer. */
public class DescriptorQueue {
    private static final long[] EMPTY = {};
    private static final int INITIAL_CAPACITY = 8;
    private static final int LONGS_PER_CACHE_LINE = 8;

    private long[] ring = EMPTY;
    /** The array indexes of the first descriptor, and of the slot after the last one. */
    private int head;

    private int tail;
    private int size;

    /** Receives the fields of a descriptor that the packet store needs to find its packet. */
    @FunctionalInterface
    public interface Visitor {
        void visitDescriptor(long header, long reference);
    }

    public final boolean isEmpty() {
        return size == 0;
    }

    public final void addLast(long arrivalPs, long header, long reference) {
        if (Descriptor.LENGTH * size == ring.length) growRing();
        int index = tail;
        tail = getNextIndex(index);
        size++;
        setDescriptor(index, arrivalPs, header, reference);
    }

    private void setDescriptor(int index, long arrivalPs, long header, long reference) {
        long[] descriptors = ring;
        descriptors[index + Descriptor.ARRIVAL] = arrivalPs;
        descriptors[index + Descriptor.HEADER] = header;
        descriptors[index + Descriptor.REFERENCE] = reference;
    }

    private int getNextIndex(int index) {
        return index + Descriptor.LENGTH == ring.length ? 0 : index + Descriptor.LENGTH;
    }

    private void growRing() {
        long[] grownRing = new long[Math.max(Descriptor.LENGTH * INITIAL_CAPACITY, 2 * ring.length)];
        System.arraycopy(ring, head, grownRing, 0, ring.length - head);
        System.arraycopy(ring, 0, grownRing, ring.length - head, head);
        head = 0;
        tail = ring.length;
        ring = grownRing;
    }

    // The queue must not be empty for the methods on its first and last descriptor.

    public final long getFirstArrivalPs() {
        return ring[head + Descriptor.ARRIVAL];
    }

    public final long getFirstHeader() {
        return ring[head + Descriptor.HEADER];
    }

    public final long getFirstReference() {
        return ring[head + Descriptor.REFERENCE];
    }

    public final void removeFirst() {
        head = getNextIndex(head);
        // Rewinding an empty queue keeps a short one within one cache line.
        if (--size == 0) head = tail = 0;
    }

    public final long getLastArrivalPs() {
        return ring[getLastIndex() + Descriptor.ARRIVAL];
    }

    public final long getLastHeader() {
        return ring[getLastIndex() + Descriptor.HEADER];
    }

    public final long getLastReference() {
        return ring[getLastIndex() + Descriptor.REFERENCE];
    }

    public final void replaceLast(long arrivalPs, long header, long reference) {
        setDescriptor(getLastIndex(), arrivalPs, header, reference);
    }

    private int getLastIndex() {
        return (tail == 0 ? ring.length : tail) - Descriptor.LENGTH;
    }

    /** Loads the slots that the next few removals and additions use; see {@link Node#prefetchState}. */
    public final int prefetchEnds() {
        if (size == 0) return 0;
        long[] descriptors = ring;
        int last = descriptors.length - 1;
        return (int) (descriptors[head]
                + descriptors[Math.min(last, head + LONGS_PER_CACHE_LINE)]
                + descriptors[tail]
                + descriptors[Math.min(last, tail + LONGS_PER_CACHE_LINE)]);
    }

    public final void forEachDescriptor(Visitor visitor) {
        for (int i = 0, index = head; i < size; i++, index = getNextIndex(index))
            visitor.visitDescriptor(ring[index + Descriptor.HEADER], ring[index + Descriptor.REFERENCE]);
    }
}
