package dev.weir.replay.causal;

/**
 * How the messages of a series queued at their QP.
 *
 * @param isBacklogged whether the queue hides nearly all post times
 * @param windowSize the most messages outstanding, if the QP stalled whenever about that many were; otherwise 0
 */
record QueueProfile(boolean isBacklogged, int windowSize) {
    private static final double MIN_OBSERVED_FRACTION = 0.1;
    private static final double MIN_DRAINED_FRACTION = 0.05;

    static QueueProfile of(Series series, EventStream completions, MessageTimeline timeline, Censoring censoring) {
        int observedCount = 0;
        int queuedCount = 0;
        int stallCount = 0;
        int drainedCount = 0;
        long outstandingSum = 0;
        long stallOutstandingSum = 0;
        int maxOutstanding = 1;
        double slowdownSum = 0;
        for (int position = 0, previousOutstanding = 0; position < series.getSize(); position++) {
            int message = series.getMessage(position);
            int outstanding = position - completions.findLatest(timeline.getStartNs(message));
            // A single higher count is an ACK that the capture missed.
            maxOutstanding = Math.max(maxOutstanding, Math.min(previousOutstanding, outstanding));
            previousOutstanding = outstanding;
            outstandingSum += outstanding;
            slowdownSum += (double) (timeline.getTransmitEndNs(message) - timeline.getStartNs(message))
                    / Math.max(1, timeline.getWireNs(message, series.src));
            if (censoring.getState(message).isObserved()) observedCount++;
            if (censoring.isQueued(message)) queuedCount++;
            else if (outstanding <= 1) drainedCount++;
            else {
                stallCount++;
                stallOutstandingSum += outstanding;
            }
        }
        int size = series.getSize();
        // The gaps of a throttled QP that never drains are stalls, although they look like random arrivals.
        boolean isThrottled =
                2 * queuedCount > size && drainedCount < MIN_DRAINED_FRACTION * size && slowdownSum > 1.5 * size;
        // A window stalls the QP when most is outstanding; an application that runs out of work, when least is.
        boolean isWindowed = 3 * (size - observedCount) >= size
                && stallCount > drainedCount
                && completions.getCount() > 0
                && (double) stallOutstandingSum * size >= 0.9 * outstandingSum * stallCount;
        return new QueueProfile(
                isThrottled || observedCount < MIN_OBSERVED_FRACTION * size, isWindowed ? maxOutstanding : 0);
    }
}
