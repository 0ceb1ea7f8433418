package dev.weir.emulator.link;

/** Observes the frames that a port transmits. It is called on the node's worker thread, and must not retain them. */
public interface TransmitListener {
    /** Called with the {@link Descriptor} of a packet whose first bit is sent at {@code startPs}. */
    void onTransmit(long startPs, long header, long reference);

    /** Called for a pause, resume or credit frame. {@code startPs} may be in the future. */
    void onControlFrame(long startPs, byte kind, int lane, int blockCount);
}
