package dev.weir.emulator.link;

/**
 * The destination of each stream whose packets may take any path. Their {@link Descriptor}s hold the stream's index in
 * place of a route. An entry is set before the stream's first packet is sent, and never changes.
 */
public final class StreamTable {
    private final int[] destinations;

    StreamTable(int flowCount) {
        destinations = new int[2 * flowCount];
    }

    public static int getStreamIndex(int flow, boolean carriesResponses) {
        return 2 * flow + (carriesResponses ? 1 : 0);
    }

    public static int getFlowIndex(int streamIndex) {
        return streamIndex / 2;
    }

    public void setDestination(int streamIndex, int host) {
        destinations[streamIndex] = host;
    }

    public int getDestination(int streamIndex) {
        return destinations[streamIndex];
    }
}
