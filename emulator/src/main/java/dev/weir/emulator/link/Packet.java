package dev.weir.emulator.link;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.spi.feedback.Payload;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A packet in flight, as its endpoints see it. It stays in place while its {@link Descriptor} crosses the fabric, and is
 * pooled, so the packet path allocates nothing.
 */
public final class Packet {
    // Kinds are bytes, not an enum, to keep a packet small.
    public static final byte DATA = 0;
    public static final byte REQUEST = 1;
    public static final byte ACK = 2;
    public static final byte NAK = 3;
    public static final byte NOTIFICATION = 4;
    /** This kind and higher ones are link control frames, which are never forwarded and have only a descriptor. */
    public static final byte PAUSE = 5;

    public static final byte RESUME = 6;

    /** A credit update.  */
    public static final byte CREDIT = 7;

    public static final byte LAST_OF_MESSAGE = 1;
    public static final byte ACK_REQUESTED = 2;
    public static final byte CARRIES_TELEMETRY = 4;
    /** Switches may choose any equal-cost port instead of the flow's ECMP path. */
    public static final byte ANY_PATH = 8;

    /** A switch that cannot queue the packet removes its payload and forwards its headers. */
    public static final byte TRIMMABLE = 16;

    /** In an ACK or NAK: the packet that triggered it was marked. It reuses the bit of {@link #LAST_OF_MESSAGE}. */
    public static final byte ECHOES_MARK = 1;

    /** A trimmed data packet, or the NAK of one. */
    public static final byte TRIMMED = 32;

    public static final byte TRIMMED_AT_LAST_HOP = 64;

    /** The extension holds a plugin's payload: a header, or the contents of a notification. */
    public static final byte CARRIES_PAYLOAD = (byte) 128;

    /** The values per telemetry hop: time, queue bytes, sent bytes and rate. */
    public static final int TELEMETRY_FIELD_COUNT = 4;

    private static final long[] NO_VALUES = {};

    /** The packet's index in the {@link PacketStore}. */
    final int handle;

    public int wireBytes;
    public int payloadBytes;
    /** The {@link SourceRoute}; with {@link #ANY_PATH}, the index of the stream in the {@link StreamTable} instead. */
    public int route;
    /** The index of the input port at the node that last loaded the packet. */
    public short inPort;

    public byte kind;
    public byte lane;
    public byte marks;
    public byte flags;
    public byte telemetryHopCount;

    /** Whether ports add their waits to {@link #queuedPs}, for which each must load the packet. */
    private boolean isTimed;
    /** Whether ports also record each wait. */
    private boolean timesHops;
    /** The total time that the packet has waited at ports since {@link #resetWaits}; 0 if it is not timed. */
    public long queuedPs;

    /** The time at which the NIC started to transmit the data packet. An ACK echoes it. */
    public long sentPs;

    /** For data, the packet sequence number; for an ACK or NAK, the next expected one. Never wraps. */
    public long psn;

    /** For an ACK, the PSN of the packet that triggered it minus {@link #psn} if that was out of order; otherwise 0. */
    public int sackOffset;

    public int message;
    public int destination;
    public int entropy;

    public long[] telemetry = NO_VALUES;

    /** The positive waits of a packet that times its hops. Each is a pair: the node that it waited to reach, and picoseconds. */
    private long[] hopWaits = NO_VALUES;

    private int hopWaitLength;

    /** The endpoint that handles the packet at its destination. */
    public @Nullable Endpoint endpoint;

    private @Nullable PacketExtension extension;

    /** Creates a packet that is in no store, and so cannot be sent. */
    public Packet() {
        this(-1);
    }

    Packet(int handle) {
        this.handle = handle;
    }

    /** Returns the optional fields. They stay with the pooled packet, so the sender must initialize those that it uses. */
    public PacketExtension getExtension() {
        if (extension == null) extension = new PacketExtension();
        return extension;
    }

    /** Initializes a notification from {@code source}'s end of a stream to the other, with a copy of {@code feedback}. */
    public void initializeFeedback(Endpoint source, Payload feedback, NetworkConfig config) {
        kind = NOTIFICATION;
        flags = CARRIES_PAYLOAD;
        marks = 0;
        payloadBytes = 0;
        wireBytes = config.framing().ackBytes() + feedback.format().wireBytes();
        getExtension().payload.copyFrom(feedback);
        source.routeToPeer(this, config.lanes().getControlLaneIndex());
    }

    public boolean hasFlag(byte flag) {
        return (flags & flag) != 0;
    }

    /** Selects which of the packet's waits are measured from now on: none, their total, or also each of them. */
    public void resetWaits(boolean timesTotal, boolean timesHops) {
        queuedPs = 0;
        hopWaitLength = 0;
        isTimed = timesTotal;
        this.timesHops = timesHops;
    }

    public boolean isTimed() {
        return isTimed;
    }

    /** Records a positive wait for the link to node {@code peer}. */
    void recordWait(int peer, long waitPs) {
        queuedPs += waitPs;
        if (!timesHops) return;
        // The array stays with the pooled packet, so it is allocated once.
        if (hopWaitLength == hopWaits.length) hopWaits = Arrays.copyOf(hopWaits, 2 * hopWaitLength + 6);
        hopWaits[hopWaitLength++] = peer;
        hopWaits[hopWaitLength++] = waitPs;
    }

    public boolean hasHopWaits() {
        return hopWaitLength > 0;
    }

    /** Adds each recorded wait to the element of {@code waitsPs} for its link, if that is in {@code path}. */
    public void addHopWaitsTo(double[] waitsPs, List<Fabric.Link> path) {
        for (int index = 0; index < hopWaitLength; index += 2) {
            for (int hop = 0; hop < waitsPs.length; hop++) {
                if (path.get(hop).peer() == hopWaits[index]) waitsPs[hop] += (double) hopWaits[index + 1];
            }
        }
    }

    /** Loads the first and last field; see {@link Node#prefetchState}. */
    public int prefetchFields() {
        return handle + (extension == null ? 0 : 1) + (int) psn;
    }

    public void addTelemetry(long timePs, long queueBytes, long sentBytes, long rateBps) {
        if (telemetryHopCount == Byte.MAX_VALUE) return;
        int offset = TELEMETRY_FIELD_COUNT * telemetryHopCount++;
        if (offset == telemetry.length) telemetry = Arrays.copyOf(telemetry, offset + 5 * TELEMETRY_FIELD_COUNT);
        telemetry[offset] = timePs;
        telemetry[offset + 1] = queueBytes;
        telemetry[offset + 2] = sentBytes;
        telemetry[offset + 3] = rateBps;
    }
}
