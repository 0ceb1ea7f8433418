package dev.weir.emulator.attribution;

/**
 * The excess of a flow's completed messages over their ideal times, and its causes. The sums are doubles because
 * many queued messages can together wait for longer than a {@code long} of picoseconds.
 */
public final class FlowExcess {
    private double totalPs;
    private double nicPs;
    private double throttlePs;
    private double stallPs;
    private double queuePs;
    private double lossPs;
    private double ackPs;

    /** Adds a message that took {@code excessPs} longer than its ideal time. */
    public void addMessage(long excessPs, Delays delays) {
        totalPs += (double) excessPs;
        nicPs += (double) delays.nicPs;
        throttlePs += (double) delays.throttlePs;
        stallPs += (double) delays.stallPs;
        queuePs += (double) delays.queuePs;
        lossPs += (double) delays.lossPs;
        ackPs += (double) delays.ackPs;
    }

    /** Adds {@code excessPs} of messages that were not simulated, with the causes in their proportions so far. */
    public void addInProportion(double excessPs) {
        double factor = totalPs == 0 ? 1 : Math.max(0, 1 + excessPs / totalPs);
        totalPs += excessPs;
        nicPs *= factor;
        throttlePs *= factor;
        stallPs *= factor;
        queuePs *= factor;
        lossPs *= factor;
        ackPs *= factor;
    }

    public double getTotalPs() {
        return totalPs;
    }

    public double getCausePs(DelayCause cause) {
        return switch (cause) {
            case NIC -> nicPs;
            case THROTTLE -> throttlePs;
            case STALL -> stallPs;
            case QUEUE -> queuePs;
            case LOSS -> lossPs;
            case ACK -> ackPs;
            case OTHER -> totalPs - nicPs - throttlePs - stallPs - queuePs - lossPs - ackPs;
        };
    }
}
