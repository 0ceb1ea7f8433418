package dev.weir.emulator.link;

/**
 * What links and switches know of a packet: its arrival time, a header and a reference, as three {@code long}s. They are
 * copied by value from queue to queue, so forwarding reads memory sequentially and rarely loads the {@link Packet}.
 * A link control frame has only a descriptor.
 */
public final class Descriptor {
    /** The number of {@code long}s of a descriptor in an array, and their offsets. */
    static final int LENGTH = 3;

    static final int ARRIVAL = 0;
    static final int HEADER = 1;
    static final int REFERENCE = 2;

    // The fields of a header, from its low bits. A link control frame has its value in place of the two sizes.
    private static final int PAYLOAD_SHIFT = 18;
    private static final int IN_PORT_SHIFT = 35;
    private static final int LANE_SHIFT = 51;
    private static final int KIND_SHIFT = 56;
    private static final long IN_PORT_MASK = (1L << LANE_SHIFT) - (1L << IN_PORT_SHIFT);
    private static final long ANY_PATH = 1L << 59;
    private static final long TIMED = 1L << 60;
    private static final long CARRIES_TELEMETRY = 1L << 61;

    private Descriptor() {}

    /** Returns the header of {@code packet}, with input port 0. */
    public static long createHeader(Packet packet) {
        return createControlHeader(packet.kind, packet.lane, packet.wireBytes)
                | (long) packet.payloadBytes << PAYLOAD_SHIFT
                | (packet.hasFlag(Packet.ANY_PATH) ? ANY_PATH : 0)
                | (packet.isTimed() ? TIMED : 0)
                | (packet.hasFlag(Packet.CARRIES_TELEMETRY) ? CARRIES_TELEMETRY : 0);
    }

    static long createControlHeader(byte kind, int lane, int value) {
        return (long) kind << KIND_SHIFT | (long) lane << LANE_SHIFT | value;
    }

    /** Returns the packet's handle above its route: its {@link SourceRoute} or, if it may take any path, its stream. */
    public static long createReference(Packet packet) {
        return (long) packet.handle << Integer.SIZE | packet.route;
    }

    public static int getWireBytes(long header) {
        return (int) header & ((1 << PAYLOAD_SHIFT) - 1);
    }

    public static int getPayloadBytes(long header) {
        return (int) ((header & ((1L << IN_PORT_SHIFT) - 1)) >>> PAYLOAD_SHIFT);
    }

    /** Returns the number of 64-byte blocks of a credit update. */
    static int getControlValue(long header) {
        return (int) header;
    }

    /** Returns the index of the input port at the receiving node. */
    public static int getInPort(long header) {
        return (int) ((header & IN_PORT_MASK) >>> IN_PORT_SHIFT);
    }

    public static long withInPort(long header, int inPort) {
        return (header & ~IN_PORT_MASK) | (long) inPort << IN_PORT_SHIFT;
    }

    public static int getLane(long header) {
        return (int) (header >>> LANE_SHIFT) & ((1 << (KIND_SHIFT - LANE_SHIFT)) - 1);
    }

    public static byte getKind(long header) {
        return (byte) ((header >>> KIND_SHIFT) & Packet.CREDIT);
    }

    public static boolean isLinkControl(long header) {
        return getKind(header) >= Packet.PAUSE;
    }

    public static boolean allowsAnyPath(long header) {
        return (header & ANY_PATH) != 0;
    }

    static boolean isTimed(long header) {
        return (header & TIMED) != 0;
    }

    public static boolean carriesTelemetry(long header) {
        return (header & CARRIES_TELEMETRY) != 0;
    }

    static int getHandle(long reference) {
        return (int) (reference >>> Integer.SIZE);
    }

    public static int getRoute(long reference) {
        return (int) reference;
    }

    public static long withRoute(long reference, int route) {
        return (reference & (-1L << Integer.SIZE)) | route;
    }
}
